package tools

import "encoding/json"

// A Schema is the part of JSON Schema that every MCP client understands: no
// references, no lists of types, and no array without its items.
type Schema struct {
	Type                 string            `json:"type,omitempty"`
	AnyOf                []Schema          `json:"anyOf,omitempty"`
	Description          string            `json:"description,omitempty"`
	Enum                 []json.RawMessage `json:"enum,omitempty"`
	Default              json.RawMessage   `json:"default,omitempty"`
	Minimum              *float64          `json:"minimum,omitempty"`
	Maximum              *float64          `json:"maximum,omitempty"`
	Items                *Schema           `json:"items,omitempty"`
	MinItems             int               `json:"minItems,omitempty"`
	MaxItems             int               `json:"maxItems,omitempty"`
	Properties           map[string]Schema `json:"properties,omitzero"`
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *Schema           `json:"additionalProperties,omitempty"`
}

// SchemaOf returns the schema of an object with these options.
func SchemaOf(options []Option) Schema {
	schema := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, option := range options {
		schema.Properties[option.Name] = option.Schema
		if option.Required {
			schema.Required = append(schema.Required, option.Name)
		}
	}
	return schema
}
