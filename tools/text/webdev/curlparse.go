package webdev

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// curl's one-letter options, each followed by its long name, and the long options that take a value.
const (
	curlShortOptions = `0http1.0 1tlsv1 4ipv4 6ipv6 #progress-bar Auser-agent aappend bcookie Ccontinue-at ccookie-jar
		Ddump-header ddata Ecert ereferer Fform ffail Gget ggloboff Hheader Ihead iinclude Jremote-header-name
		jjunk-session-cookies Kconfig kinsecure Llocation llist-only mmax-time Nno-buffer nnetrc Oremote-name ooutput
		Pftp-port pproxytunnel Qquote qdisable Rremote-time rrange Sshow-error ssilent Tupload-file Uproxy-user uuser
		vverbose wwrite-out Xrequest xproxy Yspeed-limit yspeed-time Zparallel ztime-cond`
	curlValueOptions = `header data data-raw request user url abstract-unix-socket aws-sigv4 cacert capath cert cert-type ciphers
		config connect-timeout connect-to continue-at cookie cookie-jar data-ascii data-binary data-urlencode dns-servers
		doh-url dump-header etag-compare etag-save expect100-timeout form form-string ftp-port interface json
		keepalive-time key key-type limit-rate local-port mail-from mail-rcpt max-filesize max-redirs max-time
		netrc-file noproxy oauth2-bearer output output-dir pass pinnedpubkey proto proto-redir proxy proxy-header
		proxy-user quote range referer request-target resolve retry retry-delay retry-max-time socks4 socks4a socks5
		socks5-hostname speed-limit speed-time stderr time-cond tls-max trace trace-ascii unix-socket upload-file
		url-query user-agent write-out`
)

func curlParse() text.Utility {
	return text.Utility{
		ID:          "curl_parse",
		Name:        "curl command to json",
		Description: "Reads a curl command into its method, URL, headers, body and options, without running it.",
		Tags:        []string{"curl", "copy as curl", "http request", "api", "explain", "break down", "method and headers", "curl to json", "curl command"},
		Produces:    []text.Type{text.JSON},
		Examples:    []text.Example{{Input: "curl -d n=1 example.org/add", OutputMatches: `"method": "POST",\s+"url": "example.org/add"`}},
		Run:         text.Func(parseCurl),
	}
}

type curlRequest struct {
	method, url    string
	operands, data []string
	headers        headerSet
	auth           js.Value
	flags          *js.Object
	form           js.Array
}

func parseCurl(in string, _ text.NoParams) (text.Value, error) {
	words, err := shellWords(js.Trim(in))
	if err != nil {
		return text.Value{}, err
	}
	r := curlRequest{headers: newHeaderSet(), auth: js.Null{}, flags: js.NewObject()}
	for _, name := range []string{"compressed", "insecure", "location", "get"} {
		r.flags.Set(name, js.Bool(false))
	}
	if len(words) > 0 {
		words, err = curlArguments(words)
	}
	for err == nil && len(words) > 0 {
		words, err = r.readArgument(words[0], words[1:])
	}
	if err != nil {
		return text.Value{}, err
	}
	return text.OfJSON(r.describe()), nil
}

// curlArguments skips a prompt, assignments and the command's name.
func curlArguments(words []string) ([]string, error) {
	for i, word := range words {
		if isListed("curl curl.exe", strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])) && !strings.Contains(word, "=") {
			return words[i+1:], nil
		}
		if name, _, assigns := strings.Cut(word, "="); (!assigns || !isToken(name)) && !isListed("$ # > %", word) {
			break
		}
	}
	return nil, errors.New("the input is not a curl command: it must start with curl")
}

// readArgument takes word, and its value from rest if it needs one.
func (r *curlRequest) readArgument(word string, rest []string) ([]string, error) {
	switch {
	case word == "--":
		r.operands = append(r.operands, rest...)
		return nil, nil
	case strings.HasPrefix(word, "--"):
		name, value, hasValue := strings.Cut(word[2:], "=")
		if hasValue {
			return rest, r.setOption(name, value)
		}
		return r.readOption(name, rest)
	case !strings.HasPrefix(word, "-"):
		r.operands = append(r.operands, word)
		return rest, nil
	}
	for i := 1; i < len(word); i++ {
		switch name := longCurlOption(word[i]); {
		case name == "":
		case i == len(word)-1:
			return r.readOption(name, rest)
		case isListed(curlValueOptions, name):
			return rest, r.setOption(name, word[i+1:])
		default:
			r.flags.Set(name, js.Bool(true))
		}
	}
	return rest, nil
}

func longCurlOption(letter byte) string {
	for option := range strings.FieldsSeq(curlShortOptions) {
		if option[0] == letter {
			return option[1:]
		}
	}
	return ""
}

func (r *curlRequest) readOption(name string, rest []string) ([]string, error) {
	if !isListed(curlValueOptions, name) {
		r.flags.Set(name, js.Bool(true))
		return rest, nil
	}
	if len(rest) == 0 {
		return nil, fmt.Errorf("the option --%s is missing its value", name)
	}
	return rest[1:], r.setOption(name, rest[0])
}

func (r *curlRequest) setOption(name, value string) error {
	before, after, hasEquals := strings.Cut(value, "=")
	switch name {
	case "request":
		r.method = strings.ToUpper(value)
	case "url":
		r.url = value
	case "header":
		return r.addHeader(value)
	case "user":
		user, password, _ := strings.Cut(value, ":")
		r.auth = js.NewObject().Set("user", js.String(user)).Set("password", js.String(password))
	case "data", "data-raw", "data-ascii", "data-binary":
		r.data = append(r.data, value)
	case "data-urlencode":
		if hasEquals {
			value = strings.TrimPrefix(before+"="+js.EncodeURIComponent(after), "=")
		} else if !strings.Contains(value, "@") { // with @ it names a file
			value = js.EncodeURIComponent(value)
		}
		r.data = append(r.data, value)
	case "json":
		r.data = append(r.data, value)
		r.headers.replace("Content-Type", "application/json")
		r.headers.replace("Accept", "application/json")
	case "form", "form-string":
		kind := "text"
		if name == "form" && namesFile(after) {
			kind = "file"
		}
		r.form = append(r.form, js.NewObject().Set("name", js.String(before)).Set("value", js.String(after)).Set("type", js.String(kind)))
	case "cookie":
		if hasEquals {
			r.headers.add("Cookie", value)
		} else {
			r.flags.Set("cookie-file", js.String(value))
		}
	case "user-agent":
		r.headers.replace("User-Agent", value)
	case "referer":
		r.headers.replace("Referer", value)
	case "oauth2-bearer":
		r.headers.replace("Authorization", "Bearer "+value)
	default:
		r.flags.Set(name, js.String(value))
	}
	return nil
}

func namesFile(formValue string) bool {
	return strings.HasPrefix(formValue, "@") || strings.HasPrefix(formValue, "<")
}

func (r *curlRequest) addHeader(line string) error {
	if name, ok := strings.CutSuffix(line, ";"); ok && isToken(name) {
		line = name + ":" // curl's way to send an empty value
	}
	h, err := cutHeader(line)
	if err = cmp.Or(err, checkHeaderName(h.name)); err == nil {
		r.headers.add(h.name, h.value)
	}
	return err
}

func isOn(flag js.Value) bool {
	on, _ := flag.(js.Bool)
	return bool(on)
}

func (r *curlRequest) describe() *js.Object {
	implied := "GET"
	switch {
	case isOn(r.flags.Get("head")):
		implied = "HEAD"
	case r.flags.Get("upload-file") != nil:
		implied = "PUT"
	case len(r.data)+len(r.form) > 0 && !isOn(r.flags.Get("get")):
		implied = "POST"
	}
	if r.url == "" && len(r.operands) > 0 {
		urlShaped := regexp.MustCompile(`(?i)^([a-z][a-z\d+.-]*://|(localhost|[\w-]+(\.[\w-]+)+)([:/?]|$))`)
		r.url = r.operands[max(slices.IndexFunc(r.operands, urlShaped.MatchString), 0)]
	}
	request := js.NewObject().
		Set("method", js.String(cmp.Or(r.method, implied))).
		Set("url", js.String(r.url)).
		Set("headers", r.headers.values).
		Set("body", js.String(strings.Join(r.data, "&"))).
		Set("auth", r.auth).
		Set("flags", r.flags)
	if r.form != nil {
		request.Set("form", r.form)
	}
	return request
}
