// Package text is the contract of the text utilities. Each lives in the package
// of its category, as a function that returns a [Utility].
//
// A utility is a function from a value and parameters to a value. It runs in a
// sealed worker, so it can open nothing; it keeps no state between calls and
// never changes its input, which other pipeline lanes may share.
package text

import (
	"fmt"
	"reflect"
	"slices"
)

// MaxResult bounds one utility's result, in bytes. A utility whose result can
// far outgrow its input calls [CheckSize] before building it.
const MaxResult = 64 << 20

// CheckSize returns an error if a result of n bytes would pass the limit in force.
func CheckSize(n int) error {
	if n < 0 || n > resultLimit {
		return fmt.Errorf("output is too large (%d MB; the limit is %d MB)", (uint(n)+1<<19)>>20, resultLimit>>20)
	}
	return nil
}

// ResultLimit returns the limit that [CheckSize] applies.
func ResultLimit() int { return resultLimit }

// RaiseResultLimit lifts the limit to n bytes, for a worker whose input is a file.
func RaiseResultLimit(n int) { resultLimit = max(n, MaxResult) }

var resultLimit = MaxResult

// A Utility is everything that is known about one text utility.
type Utility struct {
	ID          string
	Name        string
	Category    string
	Description string
	// Tags are the words that people would search for; Aliases are the same job's names elsewhere.
	Tags, Aliases []string
	// Accepts lists the input types, the preferred one first. Produces is documentation. Nil means string.
	Accepts, Produces []Type
	Examples          []Example
	// IgnoresInput marks a generator, for which the command line does not wait on standard input.
	IgnoresInput bool
	// Unavailable, if set, is why the utility is always refused.
	Unavailable string
	Run         Runner
}

// An Example is a call and its result, in the forms that run_utility uses.
type Example struct {
	Title string
	Input string
	// InputEncoding is "", "base64", "hex" or "json".
	InputEncoding string
	// Params is a JSON object, or "".
	Params string
	// Output is the exact result: JSON indented by two spaces, bytes as base64.
	Output string
	// OutputMatches replaces Output, with a regular expression, where the result varies.
	OutputMatches string
}

// NoParams is the parameter struct of a utility that has none.
type NoParams struct{}

// A Runner is a utility's function together with the type of its parameters. [Func] makes one.
type Runner struct {
	params reflect.Type
	call   func(Value, reflect.Value) (Value, error)
}

// Func makes a Runner of run. It may take its input as text, as bytes or, to see
// the type, as a Value, and likewise return any of the three.
//
// The fields of the struct P declare the parameters; see [Param].
func Func[In, Out string | []byte | Value, P any](run func(In, P) (Out, error)) Runner {
	return Runner{reflect.TypeFor[P](), func(v Value, params reflect.Value) (Value, error) {
		var in In
		switch in := any(&in).(type) {
		case *string:
			*in = v.Text()
		case *[]byte:
			*in = v.Bytes()
		case *Value:
			*in = v
		}
		out, err := run(in, *params.Interface().(*P))
		switch out := any(out).(type) {
		case string:
			v = OfString(out)
		case []byte:
			v = OfBytes(out)
		case Value:
			v = out
		}
		return v, err
	}}
}

// Plain makes a Runner of a function from text to text that has no parameters and cannot fail.
func Plain(run func(string) string) Runner {
	return Func(func(in string, _ NoParams) (string, error) { return run(in), nil })
}

// InCategory returns the utilities with their category set.
func InCategory(category string, utilities ...Utility) []Utility {
	for i := range utilities {
		utilities[i].Category = category
	}
	return utilities
}

// A Call is a utility with valid parameters, ready to run on any number of inputs.
type Call struct {
	// Unknown lists the parameters that were given but are not declared.
	Unknown []string

	utility *Utility
	params  reflect.Value
}

// Run coerces in to a type that the utility accepts, and runs it.
func (c Call) Run(in Value) (Value, error) {
	if !c.utility.Takes(in.Type()) {
		in = in.coerce(orString(c.utility.Accepts)[0])
	}
	return c.utility.Run.call(in, c.params)
}

// Takes reports whether the utility accepts a type as it is.
func (u *Utility) Takes(t Type) bool { return slices.Contains(orString(u.Accepts), t) }

func orString(types []Type) []Type {
	if len(types) == 0 {
		return []Type{String}
	}
	return types
}
