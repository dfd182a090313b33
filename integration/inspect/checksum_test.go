package inspect_test

import (
	"maps"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

type checksums struct {
	Hashes map[string]string
	Match  *bool
}

// abcSHA256 is the first example of FIPS 180.
const abcSHA256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

func TestChecksumsAgreeWithCoreutils(t *testing.T) {
	s := h.Start(t)
	for name, content := range map[string]string{"empty": "", "several blocks": strings.Repeat("0123456789", 350_001)} {
		file := h.Write(t, s.Dir, name, content)
		want := map[string]string{}
		for algorithm, program := range map[string]string{"MD5": "md5sum", "SHA-1": "sha1sum", "SHA-256": "sha256sum", "SHA-384": "sha384sum", "SHA-512": "sha512sum"} {
			want[algorithm] = strings.Fields(h.Program(t, program, file))[0]
		}
		got := h.Decode[checksums](t, s.Run("checksum-calculator", `{"algorithms":["md5","sha1","SHA-256","sha-384","SHA512"]}`, file).Data)
		if !maps.Equal(got.Hashes, want) {
			t.Errorf("%s: got %v, want %v", name, got.Hashes, want)
		}
	}
}

func TestExpectedChecksum(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "abc.txt", "abc")
	other := strings.Repeat("1", 64)
	for _, expected := range []string{
		other + "  abc.txt.sig\r\n" + other + "  xabc.txt\r\n" + abcSHA256 + " *dist/abc.txt\r\n", "SHA256 (b) = " + other + "\nSHA256 (abc.txt) = " + abcSHA256,
		strings.ToUpper(abcSHA256), abcSHA256 + " *deadbeef.txt", "SHA256 (abc.txt) = " + abcSHA256,
		"sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=", "352441c2", "90:01:50:98:3c:d2:4f:b0:d6:96:3f:7d:28:e1:7f:72",
	} {
		if got := h.Decode[checksums](t, s.Run("checksum-calculator", `{"expected":`+h.JSON(expected)+`}`, file).Data); got.Match == nil || !*got.Match {
			t.Errorf("%s does not match: %v", expected, got.Hashes)
		}
	}
	s.Run("checksum-calculator", `{"expected":"`+strings.Repeat("0", 64)+`"}`, file).Warns("does NOT match")
	s.Try("checksum-calculator", `{"expected":`+h.JSON(abcSHA256+"  a\n"+other+"  b")+`}`, file).Fails("invalid-options", "none for this name")
	s.Try("checksum-calculator", `{"expected":`+h.JSON(abcSHA256+"  a/abc.txt\n"+other+"  b/abc.txt")+`}`, file).Fails("invalid-options", "several checksums for this name")
	s.Try("checksum-calculator", `{"expected":"`+abcSHA256[1:]+`"}`, file).Fails("invalid-options", "expected")
}
