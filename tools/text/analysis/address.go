package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/internal/plaintext"
)

const hostLabel = `[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?`

// serializeURL prints an absolute URL as the WHATWG URL Standard does; net/url accepts and prints differently.
func serializeURL(s string) (string, error) {
	m := pattern(`(?s)^([A-Za-z][A-Za-z0-9+.-]*):([^?#]*)(\?[^#]*)?(#.*)?$`).FindStringSubmatch(s)
	if m == nil {
		return "", errors.New("not an absolute URL")
	}
	scheme, path, queryEscapes := strings.ToLower(m[1]), m[2], ` "<>`
	defaultPort, special := map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443", "ftp": "21", "file": ""}[scheme]
	if special {
		path, queryEscapes = strings.ReplaceAll(path, `\`, "/"), queryEscapes+"'"
		if scheme != "file" {
			path = "//" + strings.TrimLeft(path, "/")
		} else if !strings.HasPrefix(path, "//") {
			path = "///" + strings.TrimPrefix(path, "/")
		}
	}
	out := scheme + ":"
	if rest, ok := strings.CutPrefix(path, "//"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		if path = rest[len(authority):]; special {
			path = cmp.Or(path, "/")
		}
		if authority != "" || defaultPort != "" {
			var err error
			if authority, err = serializeAuthority(authority, defaultPort, special); err != nil {
				return "", err
			}
		}
		out += "//" + authority
	}
	if strings.HasPrefix(path, "/") {
		path = percentEncode(resolveDots(path), " \"<>^`{}")
	}
	return out + percentEncode(path, "") + percentEncode(m[3], queryEscapes) + percentEncode(m[4], " \"<>`"), nil
}

func serializeAuthority(authority, defaultPort string, special bool) (string, error) {
	m := pattern(`^(?:(.*)@)?(\[.*\]|[^:]+)(?::(\d*))?$`).FindStringSubmatch(authority)
	if m == nil || js.ToNumber(m[3]) > math.MaxUint16 {
		return "", errors.New("the host or port is not valid")
	}
	out, ok := serializeHost(m[2], special)
	if !ok {
		return "", errors.New("the host is not valid")
	}
	if user := strings.TrimSuffix(m[1], ":"); user != "" {
		out = percentEncode(user, " \"<>^`{}|[]@;=") + "@" + out
	}
	if port := js.FormatNumber(js.ToNumber(m[3])); m[3] != "" && port != defaultPort {
		out += ":" + port
	}
	return out, nil
}

func serializeHost(host string, special bool) (string, bool) {
	const forbidden = " #/:<>?@[\\]^|"
	if strings.HasPrefix(host, "[") {
		address, err := netip.ParseAddr(strings.Trim(host, "[]"))
		return "[" + address.String() + "]", err == nil && address.Is6() && address.Zone() == ""
	}
	if !special {
		return percentEncode(host, ""), !strings.ContainsAny(host, forbidden)
	}
	host, err := js.DecodeURIComponent(host)
	if err == nil {
		host, err = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(js.Prefix(host, 1024))
	}
	if err != nil || host == "" || len(host) >= 1024 || strings.ContainsAny(host, forbidden+"%") {
		return "", false
	}
	if matches(`(^|\.)(\d+|0x[0-9a-f]*)\.?$`, host) {
		return numericHost(strings.Split(strings.TrimSuffix(host, "."), "."))
	}
	return host, true
}

// numericHost reads IPv4 as browsers do: parts may be hex or octal, and the last fills the bytes that are left.
func numericHost(parts []string) (string, bool) {
	if len(parts) > 4 {
		return "", false
	}
	var address uint64
	for i, part := range parts {
		size, shift := 8, 24-8*i
		if i == len(parts)-1 {
			size, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(part, 0, size)
		if err != nil {
			return "", false
		}
		address |= n << shift
	}
	return fmt.Sprintf("%d.%d.%d.%d", address>>24, address>>16&255, address>>8&255, address&255), true
}

func resolveDots(path string) string {
	var kept []string
	segments := strings.Split(path[1:], "/")
	for i, segment := range segments {
		dots := strings.ReplaceAll(strings.ToLower(segment), "%2e", ".")
		if dots == ".." {
			kept = kept[:max(0, len(kept)-1)]
		}
		if dots != "." && dots != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

// percentEncode escapes controls, bytes beyond ASCII and the characters of also.
func percentEncode(s, also string) string {
	var out []byte
	for _, b := range []byte(s) {
		if b < ' ' || b > '~' || strings.IndexByte(also, b) >= 0 {
			out = fmt.Appendf(out, "%%%02X", b)
		} else {
			out = append(out, b)
		}
	}
	return string(out)
}

func checkURL(s string) verdict {
	if strings.ContainsFunc(s, js.IsSpace) {
		return invalid("contains whitespace")
	}
	serialized, err := serializeURL(s)
	if err != nil {
		return invalid(err.Error())
	}
	return valid("URL", serialized)
}

func checkHostname(s string) verdict {
	name := strings.ToLower(strings.TrimSuffix(s, "."))
	if len(name) > 253 {
		return invalid("longer than 253 characters")
	}
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if len(label) > 63 || !matches(`^`+hostLabel+`$`, label) {
			return invalid("invalid label " + js.Quote(label))
		}
	}
	if madeOf(digits, labels[len(labels)-1]) {
		return invalid("the last label is numeric")
	}
	return valid("hostname", name)
}

func checkDomain(s string) verdict {
	if !plaintext.IsASCII(s) && len(s) < 1024 {
		if ascii, err := idna.Lookup.ToASCII(s); err == nil {
			s = ascii
		}
	}
	host := checkHostname(s)
	switch {
	case !host.valid:
		return host
	case !matches(`\.([a-z]{2,}|xn--[a-z0-9-]+)$`, host.normalized):
		return invalid("missing a top-level domain")
	}
	return valid("domain", host.normalized)
}

func checkEmail(s string) verdict {
	at := strings.LastIndexByte(s, '@')
	if at < 0 {
		return invalid(`missing "@"`)
	}
	const atom = "[\\w!#$%&'*+/=?^`{|}~-]+"
	switch local, domain := s[:at], checkDomain(s[at+1:]); {
	case js.Length(s) > 254:
		return invalid("longer than 254 characters")
	case js.Length(local) > 64:
		return invalid("local part longer than 64 characters")
	case !matches(`^`+atom+`(\.`+atom+`)*$`, local):
		return invalid("invalid local part")
	case !domain.valid || strings.HasSuffix(s, "."):
		return invalid("invalid domain")
	default:
		return valid("email address", local+"@"+domain.normalized)
	}
}

func checkIPv4(s string) verdict {
	if address, err := netip.ParseAddr(s); err == nil && address.Is4() {
		return valid("IPv4 address", s)
	}
	return invalid("expected four octets of 0-255 without leading zeros")
}

func checkIPv6(s string) verdict {
	if address, err := netip.ParseAddr(s); err == nil && address.Is6() {
		return valid("IPv6 address", address.String())
	}
	return invalid("expected eight groups of hex digits, or fewer with one \"::\"")
}

func checkPort(s string) verdict {
	if n, err := strconv.ParseUint(s, 10, 16); err == nil && n > 0 {
		return valid("port", strconv.FormatUint(n, 10))
	}
	return invalid("expected a whole number from 1 to 65535")
}

func checkMAC(s string) verdict {
	bare := strings.ToLower(strings.NewReplacer(":", "", "-", "", ".", "").Replace(s))
	if len(bare) != 12 && len(bare) != 16 || !madeOf(hexDigits, bare) || !matches(`^(\w+|\w\w(:\w\w)+|\w\w(-\w\w)+|\w{4}(\.\w{4})+)$`, s) {
		return invalid("expected 6 or 8 pairs of hex digits")
	}
	return valid("MAC address", inGroups(bare, 2, ":"))
}
