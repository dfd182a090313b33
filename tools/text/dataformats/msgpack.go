package dataformats

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

func msgpackEncode() text.Utility {
	return text.Utility{
		ID:          "msgpack_encode",
		Name:        "msgpack encode",
		Description: "Encodes JSON as MessagePack, in its shortest forms.",
		Tags:        []string{"messagepack", "json", "binary", "serialize", "pack"},
		Accepts:     []text.Type{text.JSON},
		Produces:    []text.Type{text.Bytes},
		Examples:    []text.Example{{Input: "[1,true,null]", Output: "kwHDwA=="}},
		Run: text.Func(func(in text.Value, _ text.NoParams) ([]byte, error) {
			root, err := in.JSON()
			if err != nil {
				if strings.IndexAny(js.Trim(in.Text()), "[{") == 0 {
					return nil, err
				}
				root = js.String(in.Text()) // a JSON string arrives as its bare text
			}
			return pack(nil, root), nil
		}),
	}
}

// Each name is the first of a run of formats whose fields double in size (msgpack.org, "Formats").
const (
	packFixMap   = 0x80
	packFixArray = 0x90
	packFixStr   = 0xa0
	packNil      = 0xc0
	packFalse    = 0xc2
	packTrue     = 0xc3
	packBin8     = 0xc4
	packExt8     = 0xc7
	packFloat32  = 0xca
	packFloat64  = 0xcb
	packUint8    = 0xcc
	packInt8     = 0xd0
	packFixExt1  = 0xd4
	packStr8     = 0xd9
	packArray16  = 0xdc
	packMap16    = 0xde
	packNegative = 0xe0
)

func pack(out []byte, v js.Value) []byte {
	switch v := v.(type) {
	case js.Null:
		return append(out, packNil)
	case js.Bool:
		if v {
			return append(out, packTrue)
		}
		return append(out, packFalse)
	case js.String:
		s := strings.ToValidUTF8(string(v), "\uFFFD")
		return append(packCount(out, uint64(len(s)), packFixStr, 32, packStr8, 1), s...)
	case js.Array:
		out = packCount(out, uint64(len(v)), packFixArray, 16, packArray16, 2)
		for _, item := range v {
			out = pack(out, item)
		}
		return out
	case *js.Object:
		out = packCount(out, uint64(v.Len()), packFixMap, 16, packMap16, 2)
		for key, member := range v.All() {
			out = pack(pack(out, js.String(key)), member)
		}
		return out
	}
	return packNumber(out, v)
}

// packCount writes n within the byte fixed if it is below fixedLimit, and else in the first format that holds it.
func packCount(out []byte, n uint64, fixed byte, fixedLimit uint64, format byte, size int) []byte {
	if n < fixedLimit {
		return append(out, fixed|byte(n))
	}
	for size < 8 && n>>(8*size) != 0 {
		format, size = format+1, size*2
	}
	return packField(out, format, n, size)
}

func packField(out []byte, format byte, n uint64, size int) []byte {
	return append(append(out, format), binary.BigEndian.AppendUint64(nil, n)[8-size:]...)
}

func packNumber(out []byte, v js.Value) []byte {
	spelled := js.Compact(v)
	if n, err := strconv.ParseUint(spelled, 10, 64); err == nil {
		return packCount(out, n, 0, packFixMap, packUint8, 1)
	}
	n, err := strconv.ParseInt(spelled, 10, 64)
	if err != nil {
		f, _ := js.Float(v)
		return packField(out, packFloat64, math.Float64bits(f), 8)
	}
	if n >= -32 {
		return append(out, byte(n))
	}
	format, size := byte(packInt8), 1
	for n>>(8*size-1) != -1 {
		format, size = format+1, size*2
	}
	return packField(out, format, uint64(n), size)
}

func msgpackDecode() text.Utility {
	return text.Utility{
		ID:          "msgpack_decode",
		Name:        "msgpack decode",
		Description: "Decodes one MessagePack value to JSON.",
		Tags:        []string{"messagepack", "json", "binary", "deserialize", "unpack"},
		Accepts:     []text.Type{text.Bytes},
		Produces:    []text.Type{text.JSON},
		Examples:    []text.Example{{Input: "9201c3", InputEncoding: "hex", Output: "[\n  1,\n  true\n]"}},
		Run:         text.Func(unpack),
	}
}

func unpack(in []byte, _ text.NoParams) (text.Value, error) {
	if len(in) == 0 {
		return text.Value{}, nil
	}
	u := unpacker{cursor{rest: in}}
	var result text.Value
	if raw, ok := u.binary(); ok {
		result = text.OfBytes(raw)
	} else {
		result = text.OfJSON(u.value(0))
	}
	if len(u.rest) > 0 {
		u.fail(fmt.Errorf("%d trailing bytes follow the first value; for hex or base64 text, set inputEncoding", len(u.rest)))
	}
	if u.err != nil {
		return text.Value{}, fmt.Errorf("the input is not valid MessagePack: %w", u.err)
	}
	return result, nil
}

type unpacker struct{ cursor }

// binary takes the next value if it is a bin.
func (u *unpacker) binary() ([]byte, bool) {
	if len(u.rest) == 0 || u.rest[0] < packBin8 || u.rest[0] >= packExt8 {
		return nil, false
	}
	return u.take(u.field(1 << (u.field(1) - packBin8))), true
}

func (u *unpacker) value(depth int) js.Value {
	if depth > js.MaxDepth {
		u.fail(errTooDeep)
	}
	if raw, ok := u.binary(); ok { // as JavaScript prints a Uint8Array
		object := js.NewObject()
		for i, b := range raw {
			object.Set(strconv.Itoa(i), js.Number(b))
		}
		return object
	}
	switch format := u.field(1); {
	case format < packFixMap || format >= packNegative:
		return js.Number(int8(format))
	case format < packFixArray:
		return u.object(format-packFixMap, depth)
	case format < packFixStr:
		return u.array(format-packFixArray, depth)
	case format < packNil:
		return u.string(format - packFixStr)
	case format >= packMap16:
		return u.object(u.field(2<<(format-packMap16)), depth)
	case format >= packArray16:
		return u.array(u.field(2<<(format-packArray16)), depth)
	case format >= packStr8:
		return u.string(u.field(1 << (format - packStr8)))
	default:
		return u.scalar(format)
	}
}

func (u *unpacker) scalar(format uint64) js.Value {
	switch {
	case format >= packFixExt1:
		return u.extension(1 << (format - packFixExt1))
	case format >= packInt8:
		size := uint64(1) << (format - packInt8)
		return safeInteger(int64(u.field(size)<<(64-8*size)) >> (64 - 8*size))
	case format >= packUint8:
		return safeInteger(u.field(1 << (format - packUint8)))
	case format == packFloat64:
		return js.Number(math.Float64frombits(u.field(8)))
	case format == packFloat32:
		return js.Number(math.Float32frombits(uint32(u.field(4))))
	case format >= packExt8:
		return u.extension(u.field(1 << (format - packExt8)))
	case format >= packFalse:
		return js.Bool(format == packTrue)
	case format != packNil:
		u.fail(errors.New("the byte 0xc1 is never used"))
	}
	return js.Null{}
}

func (u *unpacker) string(length uint64) js.Value {
	raw := u.take(length)
	if !utf8.Valid(raw) {
		u.fail(errors.New("a string is not UTF-8"))
	}
	return js.String(raw)
}

func (u *unpacker) extension(length uint64) js.Value {
	return js.NewObject().Set("type", js.Number(int8(u.field(1)))).Set("data", js.String(hex.EncodeToString(u.take(length))))
}

func (u *unpacker) array(count uint64, depth int) js.Value {
	array := js.Array{}
	for ; count > 0 && u.err == nil; count-- {
		array = append(array, u.value(depth+1))
	}
	return array
}

func (u *unpacker) object(count uint64, depth int) js.Value {
	object := js.NewObject()
	for ; count > 0 && u.err == nil; count-- {
		raw, isBinary := u.binary()
		key := hex.EncodeToString(raw)
		if !isBinary {
			key = js.Text(u.value(depth + 1))
		}
		// A map within a key is escaped again at each level, which doubles it.
		if err := text.CheckSize(2 * len(key)); err != nil {
			u.fail(err)
			break
		}
		object.Set(key, u.value(depth+1))
	}
	return object
}
