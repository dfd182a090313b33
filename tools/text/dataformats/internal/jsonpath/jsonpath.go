// Package jsonpath evaluates JSONPath in the loose dialect that came before RFC 9535:
// it has a length property, =~ with ECMAScript patterns, and selects no node twice.
package jsonpath

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

// A Path is a parsed expression.
type Path struct{ segments []segment }

type segment struct {
	descends  bool
	selectors []selector
}

// A selector calls visit for the children of a node that it selects.
type selector func(e *evaluation, n *Node, visit func(*Node))

type evaluation struct {
	root js.Value
	err  error
	// absolute remembers the filters' $ paths, which are the same for every node.
	absolute map[*Path]js.Value
}

// A Node is a value and its place in the document.
type Node struct {
	Value  js.Value
	parent *Node
	step
}

// A step is an array's index, or an object's key if index is negative.
type step struct {
	key   string
	index int
}

// Member spells the step to an object's member, as in ['name'].
func Member(key string) string {
	return "['" + strings.ReplaceAll(strings.ReplaceAll(key, `\`, `\\`), "'", `\'`) + "']"
}

// Path spells n's place, as in $['a'][0].
func (n *Node) Path() string {
	var steps []string
	for ; n.parent != nil; n = n.parent {
		if n.index < 0 {
			steps = append(steps, Member(n.key))
		} else {
			steps = append(steps, "["+strconv.Itoa(n.index)+"]")
		}
	}
	slices.Reverse(steps)
	return "$" + strings.Join(steps, "")
}

// Select returns the nodes of root that p matches.
func (p *Path) Select(root js.Value) ([]*Node, error) {
	e := &evaluation{root: root, absolute: map[*Path]js.Value{}}
	nodes := p.from(e, root)
	return nodes, e.err
}

func (p *Path) from(e *evaluation, start js.Value) []*Node {
	nodes := []*Node{{Value: start}}
	for _, s := range p.segments {
		if s.descends {
			nodes = withDescendants(nodes)
		}
		var next []*Node
		for _, n := range nodes {
			next = s.appendChildren(e, next, n)
		}
		nodes = next
	}
	return nodes
}

func (s segment) appendChildren(e *evaluation, nodes []*Node, n *Node) []*Node {
	seen := map[step]bool{}
	for _, choose := range s.selectors {
		choose(e, n, func(child *Node) {
			if !seen[child.step] {
				nodes = append(nodes, child)
			}
			if len(s.selectors) > 1 {
				seen[child.step] = true
			}
		})
	}
	return nodes
}

// withDescendants returns the containers at and below nodes, each once, since one node may lie within another.
func withDescendants(nodes []*Node) []*Node {
	type identity struct {
		object *js.Object
		items  *js.Value
	}
	var all []*Node
	seen := map[identity]bool{}
	var walk func(*Node)
	walk = func(n *Node) {
		var id identity
		if array, _ := n.Value.(js.Array); len(array) > 0 {
			id.items = &array[0]
		}
		if id.object, _ = n.Value.(*js.Object); id != (identity{}) && !seen[id] {
			all, seen[id] = append(all, n), true
			everyChild(nil, n, walk)
		}
	}
	for _, n := range nodes {
		walk(n)
	}
	return all
}

func everyChild(_ *evaluation, n *Node, visit func(*Node)) {
	switch v := n.Value.(type) {
	case js.Array:
		for i, item := range v {
			visit(&Node{item, n, step{index: i}})
		}
	case *js.Object:
		for key, member := range v.All() {
			visit(&Node{member, n, step{key, -1}})
		}
	}
}

// named selects a member, an array's item if key is a number, or a length.
func named(key string) selector {
	index, err := strconv.Atoi(key)
	return func(_ *evaluation, n *Node, visit func(*Node)) {
		var found js.Value
		switch v := n.Value.(type) {
		case *js.Object:
			found = v.Get(key)
		case js.String:
			if key == "length" {
				found = js.Int(js.Length(string(v)))
			}
		case js.Array:
			if key == "length" {
				found = js.Int(len(v))
			} else if err == nil && -len(v) <= index && index < len(v) {
				i := (index + len(v)) % len(v)
				visit(&Node{v[i], n, step{index: i}})
			}
		}
		if found != nil {
			visit(&Node{found, n, step{key, -1}})
		}
	}
}

// slice selects as Python does. A nil bound is the array's end in that direction.
func slice(start, end *int, stride int) selector {
	return func(_ *evaluation, n *Node, visit func(*Node)) {
		array, _ := n.Value.(js.Array)
		low, high := 0, len(array)
		from, to := low, high
		if stride < 0 {
			low, high = -1, high-1
			from, to = high, low
		}
		clamp := func(bound *int, fallback int) int {
			switch {
			case bound == nil:
				return fallback
			case *bound < 0:
				return max(*bound+len(array), low)
			}
			return min(*bound, high)
		}
		for i, stop := clamp(start, from), clamp(end, to); cmp.Compare(stop, i) == cmp.Compare(stride, 0); i += stride {
			visit(&Node{array[i], n, step{index: i}})
		}
	}
}

// Equal reports whether a and b are the same JSON, in whatever order their keys are.
func Equal(a, b js.Value) bool {
	switch a := a.(type) {
	case js.Array:
		other, ok := b.(js.Array)
		return ok && slices.EqualFunc(a, other, Equal)
	case *js.Object:
		other, ok := b.(*js.Object)
		return ok && a.Len() == other.Len() &&
			!slices.ContainsFunc(a.Keys(), func(key string) bool { return !Equal(a.Get(key), other.Get(key)) })
	}
	return a == b
}

// Holds reports whether a comparison is true. Only two numbers or two strings have an order.
func Holds(a js.Value, operator string, b js.Value) bool {
	if operator[0] == '=' || operator[0] == '!' {
		return Equal(a, b) == (operator[0] == '=')
	}
	x, aIsNumber := js.Float(a)
	y, bIsNumber := js.Float(b)
	s, aIsString := a.(js.String)
	t, bIsString := b.(js.String)
	order := cmp.Compare(x, y)
	if aIsString && bIsString {
		order = js.Compare(string(s), string(t))
	} else if !aIsNumber || !bIsNumber {
		return false
	}
	return strings.IndexByte(operator, "<=>"[order+1]) >= 0
}
