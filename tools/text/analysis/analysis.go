// Package analysis holds the utilities of the category "Analysis", which measure,
// compare and recognise text, and the format detector, [DetectFormat].
package analysis

import (
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Analysis",
		charFrequency(), count(), detectFormat(), entropy(), extractPreset(), hexDump(), jsonDiff(), languageDetect(),
		length(), mimeFromMagic(), ngramFrequency(), readability(), readingTime(), regexExplain(), removeInvisible(),
		stringDistance(), textDiff(), textStats(), unicodeInspect(), validate(), wordFrequency())
}
