package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A jsonEditor edits JSON that may have comments and trailing commas.
type jsonEditor struct {
	// key holds the servers. typed is set if an entry must state its transport.
	key   string
	typed bool

	newline, indent string
}

func (e jsonEditor) edit(content []byte, command []string) (edited []byte, old entry, err error) {
	e.newline, e.indent = newlineOf(content), cmp.Or(strings.Trim(string(regexp.MustCompile(`\n[ \t]+"`).Find(content)), "\n\""), "  ")
	root, err := e.parse(content)
	if err == nil {
		_, err = objectOf(&root, e.key) // Find would look in only one of two
	}
	if err != nil {
		return nil, old, err
	}
	if found := root.Find("/" + e.key + "/" + entryName); found != nil {
		standard := found.Clone()
		standard.Standardize()
		_ = json.Unmarshal(standard.Pack(), &old) // what has another shape is replaced all the same
	} else if command == nil {
		return content, old, nil
	}
	object := &root
	for depth, name := range []string{e.key, entryName} {
		parent, err := objectOf(object, name)
		if err != nil {
			return nil, old, err
		}
		if command == nil && name == entryName {
			remove(parent, name)
			return root.Pack(), old, nil
		}
		object = e.member(parent, name, depth+1)
	}
	server, err := objectOf(object, "args", "command")
	if err != nil {
		return nil, old, err
	}
	args := &hujson.Array{}
	for i, arg := range command[1:] {
		args.Elements = append(args.Elements, hujson.Value{BeforeExtra: bytes.Repeat([]byte(" "), min(i, 1)), Value: hujson.String(arg)})
	}
	e.member(server, "args", 3).Value = args
	e.member(server, "command", 3).Value = hujson.String(command[0])
	if e.typed {
		e.member(server, "type", 3).Value = hujson.String("stdio")
	}
	return root.Pack(), old, nil
}

// parse also takes a last comment with no line break after it, and a file that has nothing but comments.
func (e jsonEditor) parse(content []byte) (hujson.Value, error) {
	root, err := hujson.Parse(content)
	if err == nil {
		return root, nil
	}
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		content = slices.Concat(content, []byte(e.newline))
	}
	for _, ending := range []string{"", "{}" + e.newline} {
		if root, err := hujson.Parse(slices.Concat(content, []byte(ending))); err == nil {
			return root, nil
		}
	}
	return root, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
}

// objectOf returns a value as the object in which names are to be edited. null counts as an empty one.
// A name that is there twice is refused, since the edit might be to the one that the client ignores.
func objectOf(value *hujson.Value, names ...string) (*hujson.Object, error) {
	if value.Value.Kind() == 'n' {
		value.Value = &hujson.Object{}
	}
	object, isObject := value.Value.(*hujson.Object)
	if !isObject {
		return nil, fmt.Errorf("what should hold %s is not an object", names[0])
	}
	for _, name := range names {
		if first := indexOf(object, name); first >= 0 && indexOf(&hujson.Object{Members: object.Members[first+1:]}, name) >= 0 {
			return nil, fmt.Errorf("it has the key %s twice", name)
		}
	}
	return object, nil
}

func indexOf(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
}

// member returns an object's member, adding an empty object if there is none. It adds
// in front, where no comment or trailing comma of the others is disturbed.
func (e jsonEditor) member(object *hujson.Object, name string, depth int) *hujson.Value {
	if indexOf(object, name) < 0 {
		if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
			object.AfterExtra = hujson.Extra(e.newline + strings.Repeat(e.indent, depth-1))
		}
		object.Members = slices.Insert(object.Members, 0, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: hujson.Extra(e.newline + strings.Repeat(e.indent, depth)), Value: hujson.String(name)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
		})
	}
	return &object.Members[indexOf(object, name)].Value
}

// remove keeps any comment that stood before the member, which may be about its neighbour.
func remove(object *hujson.Object, name string) {
	i := indexOf(object, name)
	gone := object.Members[i]
	object.Members = slices.Delete(object.Members, i, i+1)
	following := &object.AfterExtra
	if i < len(object.Members) {
		following = &object.Members[i].Name.BeforeExtra
	} else if i > 0 && gone.Value.AfterExtra != nil { // which is how a trailing comma is held
		object.Members[i-1].Value.AfterExtra = append(hujson.Extra{}, object.Members[i-1].Value.AfterExtra...)
	} else if last := i - 1; last >= 0 {
		*following, object.Members[last].Value.AfterExtra = slices.Concat(object.Members[last].Value.AfterExtra, *following), nil
	}
	if len(bytes.TrimSpace(gone.Name.BeforeExtra)) > 0 {
		*following = slices.Concat(gone.Name.BeforeExtra, *following)
	}
}
