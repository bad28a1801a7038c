package serve

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"thresh/internal/engine"
)

// mcpPageBytes is below the smallest size at which a host cuts an MCP result, about 20 KB.
const mcpPageBytes = 16 << 10

// MCP serves retrieval over the Model Context Protocol until in ends.
// caller is the working folder, and the session if the host named one when it started the server.
func MCP(
	ctx context.Context, options engine.Options, caller engine.Scope, version string,
	in io.ReadCloser, out io.WriteCloser,
) error {
	tool := engine.RetrieveTool()
	server := mcp.NewServer(&mcp.Implementation{Name: "thresh", Version: version}, nil)
	server.AddTool(&mcp.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// Hooks add to the conversation between calls, so an engine's memory of it would be stale.
		e := engine.New(options)
		call := engine.ToolCall{
			Scope: caller, Name: tool.Name, Arguments: request.Params.Arguments, PageBytes: mcpPageBytes,
		}
		thread, _ := request.Params.Meta["threadId"].(string)
		call.Session = cmp.Or(thread, call.Session)
		if !wasShown(e, call) {
			call.Session = ""
		}
		text, err := e.Call(call)
		if err != nil {
			text = err.Error()
		}
		// Text only: given structured content too, some hosts show the model that instead.
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
	})
	return server.Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
}

// wasShown reports whether the call's key came from the call's session. No host tells a server that a subagent
// is calling or that a new conversation has begun, so nothing else shows that the session is the right one.
func wasShown(e *engine.Engine, call engine.ToolCall) bool {
	key := gjson.GetBytes(call.Arguments, "key").Str
	hasKey := func(r engine.ResultStatus) bool { return r.Key == key }
	return key != "" && slices.ContainsFunc(e.Status(call.Scope, nil).Results, hasKey)
}
