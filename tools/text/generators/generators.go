// Package generators holds the utilities of the category "Generators".
package generators

import (
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Generators",
		fakeData(), loremIpsum(), nanoid(), numberSequence(), password(), qrCode(), randomBytes(), randomString(),
		shuffle(), templateExpand(), timestampNow(), ulid(), uuid())
}

// generate returns n items, made in order.
func generate(n int, item func(i int) string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// onePerLine returns n items, made in order, with a line feed between them.
func onePerLine(n int, item func(i int) string) string { return strings.Join(generate(n, item), "\n") }
