package document_test

import (
	"fmt"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// deck is a presentation of one slide, whose shape may refer to part as r0.
func deck(shape, part string) parts {
	return parts{
		"ppt/presentation.xml":            `<p:presentation><p:sldIdLst><p:sldId id="256" r:id="r0"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": relations("slide s.xml"),
		"ppt/_rels/s.xml.rels":            relations("chart g.xml"),
		"ppt/s.xml":                       `<p:sld><p:cSld><p:spTree>` + shape + `</p:spTree></p:cSld></p:sld>`,
		"ppt/g.xml":                       part,
	}
}

// element wraps content in a tag, which may have attributes.
func element(tag string, content ...string) string {
	return "<" + tag + ">" + strings.Join(content, "") + "</" + strings.Fields(tag)[0] + ">"
}

// points numbers a chart's values, and leaves out the blank ones as Office does.
func points(values ...string) (out string) {
	for i, value := range values {
		if value != "" {
			out += element(fmt.Sprintf(`c:pt idx="%d"`, i), element("c:v", value))
		}
	}
	return out
}

func TestCharts(t *testing.T) {
	s := h.Start(t)
	numbers := func(tag, format string, values ...string) string {
		return element(tag, element("c:numRef", element("c:numCache", element("c:formatCode", format), points(values...))))
	}
	convertChart := func(data string, series ...string) h.Result {
		chart := element("c:chartSpace", data, element("c:chart", `<c:title><c:tx><a:p><a:r><a:t>Sales</a:t></a:r></a:p></c:tx></c:title>`, element("c:plotArea", series...)))
		return s.Run(convert, "", h.Write(t, s.Dir, "a.pptx", deck(`<p:graphicFrame><c:chart r:id="r0"/></p:graphicFrame>`, chart).zip(t)))
	}
	days := numbers("c:cat", "m/d/yyyy", "36526", "36527")
	reads(t, convertChart("", element("c:ser", element("c:tx", points("North")), days, numbers("c:val", "General", "", "4.4000000000000004")), element("c:ser", days, numbers("c:val", "0%", "0.5", "1"))),
		"Chart: Sales\n\n| Category | North | Series 2 |\n| --- | --- | --- |\n| 2000-01-01 |  | 50% |\n| 2000-01-02 | 4.4 | 100% |")
	quarters := element("c:cat", element("c:lvl", points("Q3", "Q4", "Q1")), element("c:lvl", points("2023", "", "2024")))
	reads(t, convertChart("", element("c:ser", quarters, numbers("c:val", "General", "1", "2", "3"))), "| 2023 / Q3 | 1 |\n| 2023 / Q4 | 2 |\n| 2024 / Q1 | 3 |")
	reads(t, convertChart("", element("c:ser", numbers("c:xVal", "General", "1"), numbers("c:yVal", "General", "2"), numbers("c:bubbleSize", "General", "3"))), "Series 1 (size)", "| 1 | 2 | 3 |")
	waterfall := `<cx:chartData><cx:data id="0"><cx:strDim><cx:lvl><cx:pt idx="0">Rent</cx:pt></cx:lvl></cx:strDim><cx:numDim><cx:lvl><cx:pt idx="0">-20</cx:pt></cx:lvl></cx:numDim></cx:data></cx:chartData>`
	reads(t, convertChart(waterfall, `<cx:series><cx:dataId val="0"/></cx:series>`), "| Rent | -20 |")
	reads(t, convertChart("", element("c:ser", numbers("c:val", "General", strings.Fields(strings.Repeat("7 ", 502))...))), "2 more points not shown")
	reads(t, convertChart("", "<c:ser/>").Warns("no values"), "Chart: Sales")
}

func TestSmartArtKeepsItsOrderAndNesting(t *testing.T) {
	s := h.Start(t)
	model := `<dgm:pt modelId="top" type="doc"/>`
	for _, name := range []string{"Sales", "Director", "Design", "Loop"} {
		model += element(`dgm:pt modelId="`+name+`"`, `<dgm:t><a:p><a:r><a:t>`+name+`</a:t></a:r></a:p></dgm:t>`)
	}
	model += `<dgm:cxn srcId="Director" destId="Sales" srcOrd="1"/><dgm:cxn srcId="Director" destId="Design" srcOrd="0"/><dgm:cxn srcId="top" destId="Director"/>` +
		`<dgm:cxn type="presOf" srcId="Design" destId="Sales"/><dgm:cxn srcId="Loop" destId="Loop"/>`
	file := h.Write(t, s.Dir, "a.pptx", deck(`<p:graphicFrame><dgm:relIds r:dm="r0"/></p:graphicFrame>`, element("dgm:dataModel", model)).zip(t))
	reads(t, s.Run(convert, "", file), "\n- Director\n    - Design\n    - Sales\n- Loop")
}

func TestEquations(t *testing.T) {
	s := h.Start(t)
	of := func(tag, text string) string { return element("m:"+tag, element("m:r", element("m:t", text))) }
	for want, equation := range map[string]string{
		`\frac{a}{b}`:                     element("m:f", of("num", "a"), of("den", "b")),
		`({{n}\atop{k}})`:                 element("m:d", element("m:e", element("m:f", `<m:fPr><m:type m:val="noBar"/></m:fPr>`, of("num", "n"), of("den", "k")))),
		`\sqrt[3]{x}`:                     element("m:rad", of("deg", "3"), of("e", "x")),
		`\sin θ`:                          element("m:func", of("fName", "sin"), of("e", "θ")),
		`∑_{i}^{n}{5\%}`:                  element("m:nary", `<m:naryPr><m:chr m:val="∑"/></m:naryPr>`, of("sub", "i"), of("sup", "n"), of("e", "5%")),
		`{}_{6}^{14}{C}`:                  element("m:sPre", of("sub", "6"), of("sup", "14"), of("e", "C")),
		`{x}^{2}`:                         element("m:limUpp", of("e", "x"), of("lim", "2")),
		`\underset{⏟}{a+b}`:               element("m:groupChr", of("e", "a+b")),
		`\begin{matrix}1 & 0\end{matrix}`: element("m:m", element("m:mr", of("e", "1"), of("e", "0"))),
		`\begin{aligned}x&=1 \\ y&=2\end{aligned}`: element("m:eqArr", of("e", "x&amp;=1"), of("e", "y&amp;=2")),
	} {
		math := element("m:oMath", equation)
		body := element("w:p", run("", "So "), math) + element("w:p", element("m:oMathPara", math))
		reads(t, s.Run(convert, "", h.Write(t, s.Dir, "a.docx", word(body).zip(t))), "So $"+want+"$\n\n$$"+want+"$$\n")
	}
}

func TestADocumentWithoutTextSaysSo(t *testing.T) {
	s := h.Start(t)
	const picture = `<w:p><w:r><w:drawing><a:blip r:embed="r0"/></w:drawing></w:r></w:p>`
	document := func(body string) string {
		return h.Write(t, s.Dir, "a.docx", parts{"word/document.xml": element("w:document", element("w:body", body))}.zip(t))
	}
	s.Run(convert, "", document("<w:p/>")).Warns("Nothing in the document")
	s.Run(convert, "", document(picture)).Warns("pictures and no text")
	s.Run(convert, `{"images":true,"ocr":true}`, document(picture)).Warns("was not saved").Warns("only to PDF")
	s.Run(convert, "", h.Write(t, s.Dir, "a.pptx", deck(`<p:pic><p:cNvPr descr="A map"/></p:pic>`, "").zip(t))).Warns("pictures and no text")
	s.Run("spreadsheet-inspector", "", h.Write(t, s.Dir, "a.csv", "\n,,\n")).Warns("no values")
	if warnings := s.Run(convert, "", document(picture+para("", "Our house"))).Warnings; len(warnings) > 0 {
		t.Errorf("a picture with text gave %q", warnings)
	}
}
