// Package dataformats holds the utilities of the category "Data Formats":
// conversions among JSON, CSV, YAML, TOML, XML and their neighbours.
package dataformats

import (
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Data Formats",
		csvColumns(), csvDelimiter(), csvNormalizeHeaders(), csvToHTML(), csvToJSON(), csvToMarkdown(),
		csvToSQL(), csvTranspose(), envToJSON(), htmlTableToCSV(), htmlToMarkdown(), iniToJSON(),
		json5Parse(), jsonFlatten(), jsonSchemaValidate(), jsonSortKeys(), jsonToCSV(), jsonToEnv(),
		jsonToINI(), jsonToJSONL(), jsonToSchema(), jsonToTOML(), jsonToTypeScript(), jsonToXML(),
		jsonToYAML(), jsonUnflatten(), jsonValidate(), jsonlToJSON(), jsonPath(), markdownToCSV(),
		markdownToHTML(), msgpackDecode(), msgpackEncode(), protobufDecode(), tomlToJSON(), xmlToJSON(),
		yamlToJSON(),
	)
}
