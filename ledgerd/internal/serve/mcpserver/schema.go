package mcpserver

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"

	"kept/ledgerd/internal/serve/tool"
)

// describe returns a tool as tools/list shows it.
func describe(t *tool.Tool) (mcp.Tool, error) {
	result, err := jsonschema.ForType(reflect.TypeOf(t.Result), nil)
	if err != nil {
		return mcp.Tool{}, err
	}
	allowMoreFields(result)
	output, err := json.Marshal(result)
	options := []mcp.ToolOption{
		mcp.WithDescription(t.About), mcp.WithTitleAnnotation(t.Title), mcp.WithRawOutputSchema(output),
		mcp.WithReadOnlyHintAnnotation(t.ReadOnly()), mcp.WithIdempotentHintAnnotation(t.ReadOnly()),
		mcp.WithDestructiveHintAnnotation(false), mcp.WithOpenWorldHintAnnotation(false),
	}
	for _, p := range t.Params {
		property := []mcp.PropertyOption{mcp.Description(p.About)}
		if p.Required {
			property = append(property, mcp.Required())
		}
		if p.Choices != nil {
			property = append(property, mcp.Enum(p.Choices...))
		}
		if p.List {
			options = append(options, mcp.WithArray(p.Name, append(property, mcp.WithStringItems(), orText)...))
			continue
		}
		options = append(options, mcp.WithString(p.Name, property...))
	}
	return mcp.NewTool(t.Name, options...), err
}

// orText lets a client that checks arguments pass a list that is written as one text.
func orText(schema map[string]any) {
	schema["anyOf"] = []any{map[string]any{"type": "array", "items": schema["items"]}, map[string]any{"type": "string"}}
	delete(schema, "type")
	delete(schema, "items")
}

// allowMoreFields keeps a client that has cached the schema working when a later release adds a field.
func allowMoreFields(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	s.AdditionalProperties = nil
	allowMoreFields(s.Items)
	for _, property := range s.Properties {
		allowMoreFields(property)
	}
}
