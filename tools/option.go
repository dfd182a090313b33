package tools

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Options are a call's option values, by name, as the caller sent them.
type Options map[string]json.RawMessage

// NoOptions is the options struct of a tool that has none.
type NoOptions struct{}

// An Option describes one option. It is derived from a field of the tool's options struct:
//
//	Level   string `default:"normal" options:"store|normal|max" short:"l" help:"How hard to compress."`
//	Quality int    `min:"1" max:"100" help:"..."`
//	Secret  string `name:"password" required:"true" help:"..."`
//
// A field may be a bool, int, float64, string or []string, a pointer to one of
// those (nil when not given), or an [OptionValue]. The name is the field's with a
// lower-case initial, unless a name tag gives it; an also tag lists other names
// that are accepted. An embedded struct contributes its fields. If the struct has a
// method Validate() error, it runs in the server before any file is opened.
type Option struct {
	Name string
	// Short is the option's one-letter flag, if it has one.
	Short    string
	Required bool
	// Needed marks an option that most calls give, though it is not required. A search hit's example has a place for it.
	Needed bool
	Schema Schema

	also     []string
	choices  []string
	fallback string
	index    []int
}

// Brief gives the option's choices or type, and its default, in a few words.
func (o Option) Brief() string {
	item := cmp.Or(o.Schema.Items, &o.Schema)
	var choices []string
	for _, choice := range item.Enum {
		choices = append(choices, Scalar(choice))
	}
	for _, alternative := range item.AnyOf {
		choices = append(choices, alternative.Type)
	}
	brief := cmp.Or(strings.Join(choices, "|"), item.Type)
	if o.Schema.Items != nil {
		brief = "list of " + brief
	}
	switch fallback := string(o.Schema.Default); {
	case o.Required:
		return brief + ", required"
	case fallback != "" && fallback != `""` && fallback != "[]":
		return brief + ", default " + Scalar(o.Schema.Default)
	}
	return brief
}

// An OptionValue is an option type that reads and checks its own values.
type OptionValue interface {
	// SetOption reads the caller's value, which is never null. [Scalar] gives its text.
	SetOption(value json.RawMessage) error
	OptionSchema() Schema
}

// Scalar returns the content of a JSON string, or any other JSON value as it is written.
func Scalar(value json.RawMessage) string {
	text := strings.TrimSpace(string(value))
	switch {
	case text == "null":
		return ""
	case len(text) < 2 || text[0] != '"':
	case !strings.Contains(text, `\`) && utf8.ValidString(text):
		return text[1 : len(text)-1]
	default:
		_ = json.Unmarshal(value, &text) // what is not a string stays as it is written
	}
	return text
}

// A Runner is a tool's function together with the type of its options. [Func] makes one.
type Runner struct {
	describe func() []Option
	bind     func(Options) (func(*Job) error, error)
}

// Func makes a Runner of run. The fields of the struct O declare the options; see [Option].
func Func[O any](run func(*Job, O) error) Runner {
	return Runner{OptionsOf[O], func(given Options) (func(*Job) error, error) {
		options, err := Decode[O](given)
		return func(job *Job) error { return run(job, options) }, err
	}}
}

// RawFunc makes a Runner of a function that checks its own options, in the worker.
func RawFunc(describe func() []Option, run func(*Job, Options) error) Runner {
	return Runner{describe, func(given Options) (func(*Job) error, error) {
		return func(job *Job) error { return run(job, given) }, nil
	}}
}

// Options describes the tool's options, in declared order.
func (t *Tool) Options() []Option { return t.Run.describe() }

// Bind checks the given options, and returns the tool's function with them filled in.
func (t *Tool) Bind(given Options) (func(*Job) error, error) { return t.Run.bind(given) }

// OptionsOf describes the options that the fields of the struct O declare.
func OptionsOf[O any]() []Option {
	if known, ok := optionsByType.Load(reflect.TypeFor[O]()); ok {
		return slices.Clone(known.([]Option))
	}
	var options []Option
	for _, field := range reflect.VisibleFields(reflect.TypeFor[O]()) {
		if field.IsExported() && !field.Anonymous {
			options = append(options, optionOf(field))
		}
	}
	optionsByType.Store(reflect.TypeFor[O](), slices.Clone(options))
	return options
}

var optionsByType sync.Map

func optionOf(field reflect.StructField) Option {
	tag := field.Tag.Get
	bars := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '|' }) }
	o := Option{
		Name:     cmp.Or(tag("name"), strings.ToLower(field.Name[:1])+field.Name[1:]),
		Short:    tag("short"),
		Required: tag("required") == "true",
		Needed:   tag("needed") == "true",
		Schema:   schemaOf(field.Type),
		also:     bars(tag("also")),
		choices:  bars(tag("options")),
		fallback: tag("default"),
		index:    field.Index,
	}
	o.Schema.Description = tag("help")
	o.Schema.Minimum, o.Schema.Maximum = bound(tag("min")), bound(tag("max"))
	item := cmp.Or(o.Schema.Items, &o.Schema)
	for _, choice := range o.choices {
		item.Enum = append(item.Enum, literal(item.Type, choice))
	}
	switch {
	case o.fallback == "":
	case o.Schema.Type == "array":
		o.Schema.Default, _ = json.Marshal(bars(o.fallback)) // strings always marshal
	default:
		o.Schema.Default = literal(o.Schema.Type, o.fallback)
	}
	return o
}

func schemaOf(t reflect.Type) Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch value := reflect.New(t).Interface().(type) {
	case OptionValue:
		return value.OptionSchema()
	case *bool:
		return Schema{Type: "boolean"}
	case *int:
		return Schema{Type: "integer"}
	case *float64:
		return Schema{Type: "number"}
	case *[]string:
		return Schema{Type: "array", Items: &Schema{Type: "string"}}
	}
	if t.Kind() != reflect.String {
		panic("tools: " + t.String() + " cannot be an option")
	}
	return Schema{Type: "string"}
}

// literal spells a tag's text as JSON of the given type.
func literal(schemaType, text string) json.RawMessage {
	if schemaType == "boolean" || schemaType == "integer" || schemaType == "number" {
		return json.RawMessage(text)
	}
	return Quote(text)
}

// Quote returns s as a JSON string.
func Quote(s string) json.RawMessage {
	quoted, _ := json.Marshal(s) // strings always marshal
	return quoted
}

func bound(s string) *float64 {
	f, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return nil
	}
	return &f
}

// SetOption implements [OptionValue], for an option that holds another tool's options.
func (o *Options) SetOption(value json.RawMessage) error {
	if json.Unmarshal([]byte(Scalar(value)), o) != nil {
		return errNotObject
	}
	return nil
}

// OptionSchema implements [OptionValue].
func (*Options) OptionSchema() Schema { return Schema{Type: "object"} }
