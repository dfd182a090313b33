// Package pdf holds the tools that read, change and make PDF files.
package pdf

import "github.com/glovebox-mcp/glovebox/tools"

// Tools returns the family, in listing order.
func Tools() []tools.Tool {
	return []tools.Tool{
		mergePDF(),
		splitPDF(),
		compressPDF(),
		protectPDF(),
		unlockPDF(),
		organizePDF(),
		addPageNumbers(),
		watermarkPDF(),
		jpgToPDF(),
		pdfToText(),
		pdfToJPG(),
		extractImages(),
		pdfFormFields(),
		fillPDFForm(),
		redactPDF(),
		ocrPDF(),
	}
}
