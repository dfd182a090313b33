package inspect

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/glovebox-mcp/glovebox/tools"
)

type checksumOptions struct {
	Algorithms []string `default:"SHA-256" options:"MD5|SHA-1|SHA-256|SHA-384|SHA-512|CRC32" short:"a" also:"algorithm" help:"The checksums to compute."`
	Expected   digest   `help:"A checksum to compare with: hex, a line of a checksum file, or sha256- and base64. Its algorithm is computed too."`
}

func checksumCalculator() tools.Tool {
	return tools.Tool{
		Name:    "checksum-calculator",
		Title:   "Checksum calculator",
		Summary: "Computes a file's MD5, SHA or CRC32 checksums, and compares them with an expected one.",
		Family:  tools.Files,
		Keywords: []string{
			"hash of a file", "sha256sum", "md5sum", "verify download", "integrity", "fingerprint", "digest", "corrupted", "same file",
			"sha256 of a file", "md5 of a file", "sha1", "sha512", "crc32", "iso", "installer", "exe", "dmg", "download intact", "published hash",
			"identical files", "byte for byte", "verify a download", "check a download", "download matches", "setup", "checksum of a file", "bin",
			"firmware", "crc of a file", "tampered", "arrived", "transfer", "copy is exact", "authentic", "unchanged",
		},
		Returns:  tools.ReturnsData,
		Light:    true,
		Examples: []tools.Example{{Prompt: "What is the SHA-512 of this download?", Inputs: []string{"installer.iso"}, Options: `{"algorithms":["SHA-512"]}`}},
		Run:      tools.Func(checksum),
	}
}

type checksums struct {
	File     string            `json:"file"`
	Size     int64             `json:"size"`
	Hashes   map[string]string `json:"hashes"`
	Match    *bool             `json:"match,omitempty"`
	Expected digest            `json:"expected,omitzero"`
}

func checksum(job *tools.Job, o checksumOptions) error {
	in := job.Input()
	hashes := map[string]hash.Hash{}
	for _, name := range append(o.Algorithms, o.Expected.Algorithm) {
		if name != "" {
			hashes[name] = newHash(name)
		}
	}
	if err := feed(in, hashes, job.Stage("checking", 0, 1)); err != nil {
		return err
	}
	result := checksums{File: in.Name, Size: in.Size(), Hashes: map[string]string{}, Expected: o.Expected}
	for name, h := range hashes {
		result.Hashes[name] = hex.EncodeToString(h.Sum(nil))
	}
	if o.Expected.Hex != "" {
		if result.Match = new(result.Hashes[o.Expected.Algorithm] == o.Expected.Hex); !*result.Match {
			job.Warn("The %s checksum does NOT match the expected one: the file is different, damaged or incomplete.", o.Expected.Algorithm)
		}
	}
	return job.SetData(result)
}

func newHash(name string) hash.Hash {
	switch name {
	case "MD5":
		return md5.New()
	case "SHA-1":
		return sha1.New()
	case "SHA-384":
		return sha512.New384()
	case "SHA-512":
		return sha512.New()
	case "CRC32":
		return crc32.NewIEEE()
	}
	return sha256.New()
}

// feed runs the hashes side by side on one block while it reads the next.
func feed(in *tools.Input, hashes map[string]hash.Hash, advance func(done, total int)) error {
	const blockSize = 1 << 20
	size := min(in.Size(), blockSize)
	blocks := [2][]byte{make([]byte, size), make([]byte, size)}
	var busy sync.WaitGroup
	defer busy.Wait()
	for i, done := 0, int64(0); done < in.Size(); i++ {
		block := blocks[i%2][:min(size, in.Size()-done)]
		if _, err := io.ReadFull(in, block); err != nil {
			return tools.Errorf(tools.Failed, "the file could not be read to its end: %v", err)
		}
		busy.Wait()
		for _, h := range hashes {
			busy.Go(func() { h.Write(block) })
		}
		done += int64(len(block))
		advance(int(done/blockSize), int(in.Size()/blockSize))
	}
	return nil
}

// A digest is an expected checksum. Its length tells its algorithm.
type digest struct {
	Hex       string `json:"hex"`
	Algorithm string `json:"algo"`
}

func (d *digest) SetOption(value json.RawMessage) error {
	text := tools.Scalar(value)
	if sri := regexp.MustCompile(`(?i)\bsha(?:256|384|512)-([a-z0-9+/]{43,86})`).FindStringSubmatch(text); sri != nil {
		if sum, err := base64.RawStdEncoding.DecodeString(sri[1]); err == nil && len(sum)%16 == 0 && strings.Trim(sri[1], "0123456789abcdefABCDEF") != "" {
			text = hex.EncodeToString(sum)
		}
	}
	algorithms := map[int]string{8: "CRC32", 32: "MD5", 40: "SHA-1", 64: "SHA-256", 96: "SHA-384", 128: "SHA-512"}
	// Some programs print a checksum in groups, with spaces or colons between.
	for _, candidate := range []string{text, strings.NewReplacer(" ", "", ":", "").Replace(text)} {
		runs := regexp.MustCompile(`[0-9a-f]+`).FindAllString(strings.ToLower(candidate), -1)
		for _, run := range runs {
			if algorithms[len(run)] != "" && len(run) > len(d.Hex) && (candidate == text || len(run) == len(candidate)) {
				*d = digest{run, algorithms[len(run)]}
			}
		}
	}
	if d.Hex == "" {
		return errors.New("holds no checksum; give 8, 32, 40, 64, 96 or 128 hex digits, or sha256- and base64")
	}
	return nil
}

func (*digest) OptionSchema() tools.Schema { return tools.Schema{Type: "string"} }
