package dataformats

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
	"github.com/glovebox-mcp/glovebox/tools/text/dataformats/internal/jsonpath"
)

type schemaParams struct {
	Schema string `needed:"true" kind:"file" default:"{}" help:"The text of a JSON Schema. Only references within it are followed."`
}

func jsonSchemaValidate() text.Utility {
	return text.Utility{
		ID:          "json_schema_validate",
		Name:        "json schema validate",
		Description: "Checks JSON against the common keywords of a draft-07 JSON Schema, and lists each violation with its path.",
		Tags:        []string{"json", "schema", "check", "conform", "contract", "ajv", "against a schema"},
		Accepts:     []text.Type{text.String, text.JSON},
		Produces:    []text.Type{text.JSON},
		Examples: []text.Example{{Input: "{}", Params: `{"schema":"{\"required\":[\"sku\"]}"}`, Output: `{
  "valid": false,
  "errors": [
    {
      "path": "$",
      "message": "missing required property \"sku\""
    }
  ]
}`}},
		Run: text.Func(validateAgainstSchema),
	}
}

func validateAgainstSchema(in text.Value, p schemaParams) (text.Value, error) {
	schema, err := js.Parse(cmp.Or(js.Trim(p.Schema), "{}"))
	if err != nil {
		return text.Value{}, fmt.Errorf("schema is not valid JSON (%w)", err)
	}
	if kind := typeName(schema); kind != "object" && kind != "boolean" {
		return text.Value{}, fmt.Errorf("schema must be an object or a boolean, but it is %s", js.Describe(schema))
	}
	v := validator{root: schema, patterns: map[js.String]*js.Regexp{}, violations: js.Array{}}
	if isBlankValue(in) {
		v.report("no input to validate")
	} else if root, err := in.JSON(); err != nil {
		return text.Value{}, err
	} else {
		v.check(root, schema)
	}
	return text.OfJSON(js.NewObject().Set("valid", js.Bool(len(v.violations) == 0)).Set("errors", v.violations)), v.err
}

type validator struct {
	root       js.Value
	patterns   map[js.String]*js.Regexp
	path       []byte // below $
	depth      int
	violations js.Array
	size       int
	err        error
}

func (v *validator) report(format string, args ...any) {
	path, message := "$"+string(v.path), fmt.Sprintf(format, args...)
	v.size += len(path) + len(message)
	if v.err = cmp.Or(v.err, text.CheckSize(v.size)); v.err == nil {
		v.violations = append(v.violations, js.NewObject().Set("path", js.String(path)).Set("message", js.String(message)))
	}
}

func (v *validator) check(value, schema js.Value) {
	v.depth++
	defer func() { v.depth-- }()
	if v.depth > 3*js.MaxDepth {
		v.err = errors.New("the schema's $ref leads back to itself without end")
	}
	if schema == js.Bool(false) {
		v.report("no value is allowed here")
	}
	keywords, _ := schema.(*js.Object)
	if v.err != nil || keywords == nil {
		return
	}
	if ref, ok := keywords.Get("$ref").(js.String); ok {
		v.check(value, v.resolve(string(ref)))
		return
	}
	v.checkIdentity(value, keywords)
	switch value := value.(type) {
	case js.String:
		v.checkString(string(value), keywords)
	case js.Number, js.BigInt:
		v.checkNumber(value, keywords)
	case js.Array:
		v.checkArray(value, keywords)
	case *js.Object:
		v.checkObject(value, keywords)
	}
	v.checkCombinations(value, keywords)
}

// below runs check with step added to the path.
func (v *validator) below(step string, check func()) {
	length := len(v.path)
	v.path = append(v.path, step...)
	check()
	v.path = v.path[:length]
}

func (v *validator) resolve(ref string) js.Value {
	decoded, _ := js.DecodeURIComponent(ref) // a bad escape gives "", which is not found
	steps := strings.Split(strings.TrimSuffix(decoded, "/"), "/")
	target := v.root
	for _, step := range steps[1:] {
		step = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		array, _ := target.(js.Array)
		object, _ := target.(*js.Object)
		target = object.Get(step)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(array) {
			target = array[i]
		}
	}
	if steps[0] != "#" || target == nil {
		v.err = fmt.Errorf("$ref %q is not found: only places in the schema itself, such as #/definitions/name, can be used", ref)
	}
	return target
}

func (v *validator) checkIdentity(value js.Value, keywords *js.Object) {
	if types := keywords.Get("type"); types != nil {
		var names []string
		for _, name := range asList(types) {
			names = append(names, js.Text(name))
		}
		if got := typeName(value); !slices.Contains(names, got) && (got != "integer" || !slices.Contains(names, "number")) {
			v.report("expected type %s, got %s", strings.Join(names, " or "), got)
		}
	}
	if constant := keywords.Get("const"); constant != nil && !jsonpath.Equal(value, constant) {
		v.report("must equal %s", js.Compact(constant))
	}
	choices, ok := keywords.Get("enum").(js.Array)
	if ok && !slices.ContainsFunc(choices, func(choice js.Value) bool { return jsonpath.Equal(value, choice) }) {
		v.report("must be one of %s", js.Compact(choices))
	}
}

func (v *validator) checkCount(count int, keywords *js.Object, suffix, format string) {
	if least, ok := js.Float(keywords.Get("min" + suffix)); ok && float64(count) < least {
		v.report(format, "at least "+js.FormatNumber(least))
	}
	if most, ok := js.Float(keywords.Get("max" + suffix)); ok && float64(count) > most {
		v.report(format, "at most "+js.FormatNumber(most))
	}
}

func (v *validator) checkString(s string, keywords *js.Object) {
	v.checkCount(utf8.RuneCountInString(s), keywords, "Length", "must be %s characters")
	if pattern, ok := keywords.Get("pattern").(js.String); ok {
		if matched, err := v.match(pattern, s); err != nil {
			v.err = fmt.Errorf("the schema's pattern %q cannot be used: %w", pattern, err)
		} else if !matched {
			v.report("must match pattern %s", pattern)
		}
	}
	if format, ok := keywords.Get("format").(js.String); ok && !hasFormat(s, string(format)) {
		v.report("must be a valid %s", format)
	}
}

func (v *validator) match(pattern js.String, s string) (matched bool, err error) {
	if v.patterns[pattern] == nil {
		// Unicode mode gives \p{L} its meaning, but refuses some patterns that schemas hold.
		if v.patterns[pattern], err = js.CompileRegexp(string(pattern), "u"); err != nil {
			v.patterns[pattern], err = js.CompileRegexp(string(pattern), "")
		}
		if err != nil {
			return false, err
		}
	}
	return v.patterns[pattern].Test(s)
}

var (
	emailPattern = lazyPattern(`^[^\s@]+@[^\s@]+\.[^\s@]+$`)
	uriPattern   = lazyPattern(`^[A-Za-z][A-Za-z0-9+.-]*:\S+$`)
	uuidPattern  = lazyPattern(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
)

func hasFormat(s, format string) bool {
	switch format {
	case "email":
		return emailPattern().MatchString(s)
	case "uri", "url":
		return uriPattern().MatchString(s)
	case "uuid":
		return uuidPattern().MatchString(s)
	case "date-time":
		// RFC 3339 allows small letters, a space for T and a leap second, which package time does not.
		s = strings.Replace(strings.Replace(strings.ToUpper(s), " ", "T", 1), ":59:60", ":59:59", 1)
		_, err := time.Parse(time.RFC3339, s)
		return err == nil
	case "ipv4":
		address, err := netip.ParseAddr(s)
		return err == nil && address.Is4()
	}
	return true
}

func (v *validator) checkNumber(value js.Value, keywords *js.Object) {
	for _, bound := range [...][2]string{{"minimum", ">="}, {"maximum", "<="}, {"exclusiveMinimum", ">"}, {"exclusiveMaximum", "<"}} {
		limit := keywords.Get(bound[0])
		if _, ok := js.Float(limit); ok && !jsonpath.Holds(value, bound[1], limit) {
			v.report("must be %s %s", bound[1], js.Compact(limit))
		}
	}
}

func (v *validator) checkArray(array js.Array, keywords *js.Object) {
	v.checkCount(len(array), keywords, "Items", "must have %s items")
	if keywords.Get("uniqueItems") == js.Bool(true) {
		seen := map[string]bool{}
		for _, item := range array {
			spelling, err := printOrdered(item, 0, sortKeysParams{}.sortedKeys)
			seen[spelling], v.err = true, cmp.Or(v.err, err)
		}
		if len(seen) < len(array) {
			v.report("items must be unique")
		}
	}
	schema := keywords.Get("items")
	tuple, isTuple := schema.(js.Array)
	for i := 0; schema != nil && i < len(array) && (!isTuple || i < len(tuple)); i++ {
		if isTuple {
			schema = tuple[i]
		}
		v.below("["+strconv.Itoa(i)+"]", func() { v.check(array[i], schema) })
	}
}

func propertyStep(key string) string {
	if identifierPattern().MatchString(key) {
		return "." + key
	}
	return "[" + js.Quote(key) + "]"
}

func (v *validator) checkObject(object, keywords *js.Object) {
	required, _ := keywords.Get("required").(js.Array)
	for _, key := range required {
		if object.Get(js.Text(key)) == nil {
			v.report("missing required property %s", js.Compact(key))
		}
	}
	properties, _ := keywords.Get("properties").(*js.Object)
	for key, schema := range properties.All() {
		if member := object.Get(key); member != nil {
			v.below(propertyStep(key), func() { v.check(member, schema) })
		}
	}
	additional := keywords.Get("additionalProperties")
	for key, member := range object.All() {
		if additional == nil || properties.Get(key) != nil {
			continue
		}
		v.below(propertyStep(key), func() {
			if additional == js.Bool(false) {
				v.report("additional property %s is not allowed", js.Quote(key))
			} else {
				v.check(member, additional)
			}
		})
	}
}

func (v *validator) checkCombinations(value js.Value, keywords *js.Object) {
	all, _ := keywords.Get("allOf").(js.Array)
	for _, schema := range all {
		v.check(value, schema)
	}
	passes := func(schema js.Value) bool {
		count, size := len(v.violations), v.size
		v.check(value, schema)
		passed := len(v.violations) == count
		v.violations, v.size = v.violations[:count], size
		return passed
	}
	if schemas, ok := keywords.Get("anyOf").(js.Array); ok && !slices.ContainsFunc(schemas, passes) {
		v.report("does not match any schema in anyOf")
	}
	if schemas, ok := keywords.Get("oneOf").(js.Array); ok {
		if matched := len(schemas) - len(slices.DeleteFunc(slices.Clone(schemas), passes)); matched != 1 {
			v.report("must match exactly one schema in oneOf (matched %d)", matched)
		}
	}
	if schema := keywords.Get("not"); schema != nil && passes(schema) {
		v.report(`must not match the "not" schema`)
	}
}
