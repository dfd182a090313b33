package formatting

import (
	"errors"
	"fmt"
	"strings"
)

const xmlSpace = " \t\r\n"

type xmlKind uint8

const (
	xmlText xmlKind = iota
	xmlStart
	xmlEnd
	xmlEmpty // a tag that closes itself
	xmlCDATA
	xmlComment
	xmlDeclaration // a processing instruction or a doctype
)

// An xmlToken is a piece of a document as it was written. Package encoding/xml
// would resolve entities and lose the quotes around attributes.
type xmlToken struct {
	kind   xmlKind
	source string
	// For a start tag: what the element directly holds, and the index of its end tag.
	hasText, hasElements bool
	end                  int
}

func (t xmlToken) isBlank() bool { return t.kind == xmlText && strings.Trim(t.source, xmlSpace) == "" }

func (t xmlToken) name() string {
	name := strings.TrimLeft(t.source, "</")
	return name[:max(strings.IndexAny(name, xmlSpace+"/>"), 0)]
}

// scanXML splits a document, or several in a row, into tokens and checks that its tags pair up.
func scanXML(in string) ([]xmlToken, error) {
	in = strings.TrimPrefix(in, "\uFEFF")
	tokens := make([]xmlToken, 0, strings.Count(in, "<"))
	var open []int
	for at := 0; at < len(in); {
		t, err := nextXMLToken(in[at:])
		var parent xmlToken
		if len(open) > 0 {
			parent = tokens[open[len(open)-1]]
			parent.hasText = parent.hasText || t.kind == xmlCDATA || t.kind == xmlText && !t.isBlank()
			parent.hasElements = parent.hasElements || t.kind == xmlStart || t.kind == xmlEmpty
			parent.end = len(tokens)
			tokens[open[len(open)-1]] = parent
		}
		switch {
		case t.kind == xmlStart:
			open = append(open, len(tokens))
		case t.kind != xmlEnd:
		case len(open) == 0:
			err = fmt.Errorf("</%s> has no opening tag", t.name())
		case t.name() != parent.name():
			err = fmt.Errorf("mismatched tags: <%s> is closed by </%s>", parent.name(), t.name())
		default:
			open = open[:len(open)-1]
		}
		if err != nil {
			return nil, fmt.Errorf("the XML is malformed on line %d: %w", strings.Count(in[:at], "\n")+1, err)
		}
		tokens, at = append(tokens, t), at+len(t.source)
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("the XML is malformed: <%s> is unclosed", tokens[open[len(open)-1]].name())
	}
	return tokens, nil
}

func nextXMLToken(s string) (xmlToken, error) {
	delimited := func(kind xmlKind, opener, closer string) (xmlToken, error) {
		i := strings.Index(s[len(opener):], closer)
		if i < 0 {
			return xmlToken{}, fmt.Errorf("%s is unterminated; it needs %s", opener, closer)
		}
		return xmlToken{kind: kind, source: s[:len(opener)+i+len(closer)]}, nil
	}
	switch {
	case s[0] != '<':
		content, _, _ := strings.Cut(s, "<")
		return xmlToken{source: content}, nil
	case strings.HasPrefix(s, "<!--"):
		return delimited(xmlComment, "<!--", "-->")
	case strings.HasPrefix(s, "<![CDATA["):
		return delimited(xmlCDATA, "<![CDATA[", "]]>")
	case strings.HasPrefix(s, "<?"):
		return delimited(xmlDeclaration, "<?", "?>")
	}
	t := xmlToken{kind: xmlStart, source: s[:tagLength(s)]}
	switch {
	case t.source == "":
		return xmlToken{}, errors.New("a tag is unterminated; look for a missing > or quote")
	case t.name() == "":
		return xmlToken{}, errors.New("a tag has no name; write a literal < as &lt;")
	case s[1] == '!':
		t.kind = xmlDeclaration
	case s[1] == '/':
		t.kind = xmlEnd
	case strings.HasSuffix(t.source, "/>"):
		t.kind = xmlEmpty
	}
	return t, nil
}

// tagLength returns the length of the tag or doctype that s starts with, or 0 if it has no end.
func tagLength(s string) int {
	inSubset := false
	for i := 1; i < len(s); i++ {
		closer := ""
		switch c := s[i]; {
		case c == '"' || c == '\'':
			closer = s[i : i+1]
		case inSubset && strings.HasPrefix(s[i:], "<!--"):
			closer = "-->"
		case s[1] == '!' && (c == '[' || c == ']'):
			inSubset = c == '['
		case c == '>' && !inSubset:
			return i + 1
		}
		skipped := strings.Index(s[i+1:], closer)
		if skipped < 0 {
			break
		}
		i += skipped + len(closer)
	}
	return 0
}
