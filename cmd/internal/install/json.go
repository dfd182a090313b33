package install

import (
	"bytes"
	"cmp"
	"errors"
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

func (e jsonEditor) edit(content []byte, command []string) ([]byte, error) {
	e.newline, e.indent = newlineOf(content), cmp.Or(strings.Trim(string(regexp.MustCompile(`\n[ \t]+"`).Find(content)), "\n\""), "  ")
	root, err := hujson.Parse(content)
	if err != nil { // a file that is empty, or holds only comments, has no servers yet
		var emptyErr error
		if root, emptyErr = hujson.Parse(slices.Concat(content, []byte("{}"+e.newline))); emptyErr != nil {
			return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	top, isObject := root.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	if command == nil && root.Find("/"+e.key+"/"+entryName) == nil {
		return content, nil
	}
	servers, isObject := e.member(top, e.key, 1).Value.(*hujson.Object)
	if !isObject {
		return nil, fmt.Errorf("its %s is not an object", e.key)
	}
	if command == nil {
		remove(servers, entryName)
		return root.Pack(), nil
	}
	entry, isObject := e.member(servers, entryName, 2).Value.(*hujson.Object)
	if !isObject {
		return nil, fmt.Errorf("its %s is not an object", entryName)
	}
	args := &hujson.Array{}
	for i, arg := range command[1:] {
		args.Elements = append(args.Elements, hujson.Value{BeforeExtra: bytes.Repeat([]byte(" "), min(i, 1)), Value: hujson.String(arg)})
	}
	e.member(entry, "args", 3).Value = args
	e.member(entry, "command", 3).Value = hujson.String(command[0])
	if e.typed {
		e.member(entry, "type", 3).Value = hujson.String("stdio")
	}
	return root.Pack(), nil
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
