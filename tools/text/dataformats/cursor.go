package dataformats

import (
	"cmp"
	"errors"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

var errTruncated = errors.New("it ends in the middle of a value")

// A cursor reads a binary format. It keeps its first error, and from then on sees no more bytes.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) fail(err error) { c.err, c.rest = cmp.Or(c.err, err), nil }

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.fail(errTruncated)
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// field reads a big-endian number of size bytes.
func (c *cursor) field(size uint64) (n uint64) {
	for _, b := range c.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// safeInteger returns n as a number, or as a string where JavaScript would lose digits.
func safeInteger[T int64 | uint64](n T) js.Value {
	if digits, ok := js.Int(n).(js.BigInt); ok {
		return js.String(digits)
	}
	return js.Number(n)
}
