// Package pdf holds the tools that read, change and make PDF files.
package pdf

import "github.com/glovebox-mcp/glovebox/tools"

// Tools returns the family, in listing order.
func Tools() []tools.Tool {
	return []tools.Tool{
		pdfToText(),
		pdfToJPG(),
		pdfFormFields(),
		fillPDFForm(),
		redactPDF(),
		ocrPDF(),
	}
}
