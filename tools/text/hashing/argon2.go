package hashing

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/blake2b"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

const minArgon2Salt = 8

type argon2Params struct {
	Variant     string `default:"argon2id" options:"argon2id|argon2i|argon2d" help:"argon2id is the one to use for passwords."`
	Iterations  int    `default:"3" min:"1" max:"1000" help:"Passes over the memory."`
	MemoryKiB   int    `default:"4096" max:"1048576" help:"Memory to fill, in KiB: at least 8 for each lane, and within the worker's memory limit."`
	Parallelism int    `default:"1" min:"1" max:"1024" help:"The number of lanes."`
	HashLength  int    `default:"32" min:"4" max:"1024" help:"The size of the hash in bytes."`
	Salt        string `help:"Leave blank for a random salt, or give at least 8 bytes as hex or as text."`
}

func argon2Hash() text.Utility {
	return text.Utility{
		ID:          "argon2_hash",
		Name:        "argon2 hash",
		Description: "Hashes a password with Argon2, giving the $argon2id$... string that applications store.",
		Tags: []string{
			"argon2", "argon2id", "password hash", "store password", "phc", "kdf", "memory hard", "passwords in a database", "store safely",
		},
		Examples: []text.Example{{Input: "open sesame", Params: `{"memoryKiB":64}`, OutputMatches: `^\$argon2id\$v=19\$m=64,t=3,p=1\$.{22}\$.{43}$`}},
		Run:      text.Func(hashWithArgon2),
	}
}

func hashWithArgon2(password string, p argon2Params) (string, error) {
	if password == "" {
		return "", nil
	}
	if p.MemoryKiB < 8*p.Parallelism {
		return "", fmt.Errorf("memoryKiB must be at least %d, which is 8 for each lane", 8*p.Parallelism)
	}
	salt := argon2Salt(js.Trim(p.Salt))
	if len(salt) < minArgon2Salt {
		return "", fmt.Errorf("the salt has %d bytes: give at least %d, or leave it blank", len(salt), minArgon2Salt)
	}
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$%s$v=%d$m=%d,t=%d,p=%d$%s$%s", p.Variant, argon2.Version, p.MemoryKiB, p.Iterations, p.Parallelism,
		encode(salt), encode(p.tag([]byte(password), salt))), nil
}

func argon2Salt(given string) []byte {
	if given == "" {
		return randomSalt()
	}
	if salt, err := text.Decode(given, "hex"); err == nil && len(salt.Bytes()) >= minArgon2Salt {
		return salt.Bytes()
	}
	return []byte(given)
}

// tag uses x/crypto where it can: that has no Argon2d, and at most 255 lanes.
func (p argon2Params) tag(password, salt []byte) []byte {
	if p.Variant == "argon2d" || p.Parallelism > math.MaxUint8 {
		return p.portableTag(password, salt)
	}
	derive := argon2.IDKey
	if p.Variant == "argon2i" {
		derive = argon2.Key
	}
	return derive(password, salt, uint32(p.Iterations), uint32(p.MemoryKiB), uint8(p.Parallelism), uint32(p.HashLength))
}

type argon2Block [128]uint64

func (p argon2Params) typeNumber() int {
	return slices.Index([]string{"argon2d", "argon2i", "argon2id"}, p.Variant)
}

// portableTag follows RFC 9106 section 3.2.
func (p argon2Params) portableTag(password, salt []byte) []byte {
	seed := blake2b.Sum512(slices.Concat(
		littleEndian(p.Parallelism, p.HashLength, p.MemoryKiB, p.Iterations, argon2.Version, p.typeNumber()),
		littleEndian(len(password)), password, littleEndian(len(salt)), salt, littleEndian(0, 0)))
	lanes := make([][]argon2Block, p.Parallelism)
	for lane := range lanes {
		lanes[lane] = make([]argon2Block, p.MemoryKiB/(4*p.Parallelism)*4)
		for column := range 2 {
			first := longHash(1024, slices.Concat(seed[:], littleEndian(column, lane)))
			for i := range lanes[lane][column] {
				lanes[lane][column][i] = binary.LittleEndian.Uint64(first[8*i:])
			}
		}
	}
	for step := range 4 * p.Iterations {
		for lane := range lanes {
			p.fillSegment(lanes, step/4, step%4, lane)
		}
	}
	var final []byte
	for i := range len(argon2Block{}) {
		var word uint64
		for _, lane := range lanes {
			word ^= lane[len(lane)-1][i]
		}
		final = binary.LittleEndian.AppendUint64(final, word)
	}
	return longHash(p.HashLength, final)
}

func (p argon2Params) fillSegment(lanes [][]argon2Block, pass, slice, lane int) {
	row := lanes[lane]
	segment := len(row) / 4
	independent := p.Variant == "argon2i" || p.Variant == "argon2id" && pass == 0 && slice < 2
	first, finished, origin := 0, 3*segment, (slice+1)*segment
	if pass == 0 {
		finished, origin = slice*segment, 0
	}
	if finished == 0 {
		first = 2
	}
	var addresses argon2Block
	for i := first; i < segment; i++ {
		column := slice*segment + i
		previous := &row[(column+len(row)-1)%len(row)]
		random := previous[0]
		if independent {
			if i == first || i%len(addresses) == 0 {
				addresses = addressBlock(pass, lane, slice, len(row)*len(lanes), p.Iterations, p.typeNumber(), i/len(addresses)+1)
			}
			random = addresses[i%len(addresses)]
		}
		source, area := int(random>>32%uint64(len(lanes))), finished
		if finished == 0 || source == lane {
			source, area = lane, area+i-1
		} else if i == 0 {
			area--
		}
		low := random & math.MaxUint32
		back := int(low * low >> 32 * uint64(area) >> 32)
		row[column].mixIn(previous, &lanes[source][(origin+area-1-back)%len(row)])
	}
}

func addressBlock(position ...int) argon2Block {
	var zero, input, once, twice argon2Block
	for i, n := range position {
		input[i] = uint64(n)
	}
	once.mixIn(&zero, &input)
	twice.mixIn(&zero, &once)
	return twice
}

// mixIn XORs the compression G(x, y) into b.
func (b *argon2Block) mixIn(x, y *argon2Block) {
	var r argon2Block
	for i := range r {
		r[i] = x[i] ^ y[i]
		b[i] ^= r[i]
	}
	for row := range 8 {
		argon2Round((*[16]uint64)(r[16*row:]))
	}
	for column := range 8 {
		var v [16]uint64
		for i := range v {
			v[i] = r[i/2*16+2*column+i%2]
		}
		argon2Round(&v)
		for i := range v {
			b[i/2*16+2*column+i%2] ^= v[i]
		}
	}
}

func argon2Round(v *[16]uint64) {
	add := func(x, y uint64) uint64 { return x + y + 2*(x&math.MaxUint32)*(y&math.MaxUint32) }
	for diagonal := range 2 {
		for i := range 4 {
			a, b, c, d := &v[i], &v[4+(i+diagonal)%4], &v[8+(i+2*diagonal)%4], &v[12+(i+3*diagonal)%4]
			*a = add(*a, *b)
			*d = bits.RotateLeft64(*d^*a, -32)
			*c = add(*c, *d)
			*b = bits.RotateLeft64(*b^*c, -24)
			*a = add(*a, *b)
			*d = bits.RotateLeft64(*d^*a, -16)
			*c = add(*c, *d)
			*b = bits.RotateLeft64(*b^*c, -63)
		}
	}
}

// longHash is the RFC's variable-length hash H'.
func longHash(size int, data []byte) []byte {
	var out []byte
	for data = slices.Concat(littleEndian(size), data); size-len(out) > blake2b.Size; {
		link := blake2b.Sum512(data)
		data, out = link[:], append(out, link[:blake2b.Size/2]...)
	}
	h, _ := blake2b.New(size-len(out), nil) // the size is from 1 to 64
	return append(out, sum(h, data)...)
}

func littleEndian(numbers ...int) []byte {
	var out []byte
	for _, n := range numbers {
		out = binary.LittleEndian.AppendUint32(out, uint32(n))
	}
	return out
}
