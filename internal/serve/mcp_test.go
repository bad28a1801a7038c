package serve

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"thresh/internal/call"
	"thresh/internal/config"
	"thresh/internal/engine"
	"thresh/internal/store"
)

// An mcpRig is the SDK's client, talking to a server whose store hooks write to.
type mcpRig struct {
	*testing.T
	*mcp.ClientSession
	options engine.Options
	cwd     string
}

func newMCPRig(t *testing.T, session string) mcpRig {
	home := t.TempDir()
	r := mcpRig{T: t, cwd: t.TempDir(), options: engine.Options{
		Dirs: config.Dirs{State: home, Config: home}, Store: store.Store{Dir: home},
		Program: func() string { return "thresh" },
	}}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		_ = MCP(t.Context(), r.options, engine.Scope{Session: session, Cwd: r.cwd}, "1", serverIn, serverOut)
	}()
	var err error
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	r.ClientSession, err = client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// read passes a large file through a hook of session, and returns its text and key.
func (r mcpRig) read(session, name string) (text, key string) {
	var b strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&b, "var %s%d = \"größe %d\"\n", name, i, i*i)
	}
	call := r.call(session, engine.Read, name)
	call.Output = b.String()
	return call.Output, engine.New(r.options).Result(call).Key
}

func (r mcpRig) call(session string, tool call.Kind, name string) engine.Call {
	return engine.Call{
		Scope:  engine.Scope{Session: session, Cwd: r.cwd},
		Origin: engine.Origin{ID: name, Tool: tool, Path: name + ".go", Unnumbered: true},
	}
}

func (r mcpRig) retrieve(arguments object, meta mcp.Meta) (text string, isError bool) {
	r.Helper()
	params := &mcp.CallToolParams{Name: "evict_retrieve", Arguments: arguments, Meta: meta}
	result, err := r.CallTool(r.Context(), params)
	if err != nil || len(result.Content) != 1 || result.StructuredContent != nil {
		r.Fatalf("want one text, got %+v, %v", result, err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestMCPListsOneReadOnlyTool(t *testing.T) {
	list, err := newMCPRig(t, "").ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 1 || list.Tools[0].Name != "evict_retrieve" ||
		!list.Tools[0].Annotations.ReadOnlyHint {
		t.Fatalf("got %+v, %v", list, err)
	}
}

func TestMCPPagesAddUpToTheText(t *testing.T) {
	r := newMCPRig(t, "")
	want, key := r.read("main", "size")
	note := regexp.MustCompile(`\[page \d+; for more.*\]$`)
	var got string
	for page, more := 1, true; more; page++ {
		text, isError := r.retrieve(object{"key": key, "page": page}, nil)
		if isError || len(text) > 17<<10 {
			t.Fatalf("page %d has %d bytes: %.200s", page, len(text), text)
		}
		got, more = got+note.ReplaceAllString(text, ""), note.MatchString(text)
	}
	if got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func TestMCPSearchesStoredResults(t *testing.T) {
	r := newMCPRig(t, "main")
	_, key := r.read("main", "size")
	r.read("main", "weight")
	text, isError := r.retrieve(object{"grep": "size1500 "}, nil)
	if isError || !strings.Contains(text, key) || !strings.Contains(text, "größe 2250000") {
		t.Errorf("got %q", text)
	}
}

func TestMCPGivesASubagentItsText(t *testing.T) {
	r := newMCPRig(t, "main")
	r.read("main", "size")
	_, key := r.read("main/agent", "weight")
	text, isError := r.retrieve(object{"key": key, "lines": "2-2"}, nil)
	if isError || !strings.Contains(text, "weight1 ") {
		t.Errorf("got %q", text)
	}
}

func TestMCPRetrievalCountsAsSeen(t *testing.T) {
	for session, meta := range map[string]mcp.Meta{"main": nil, "": {"threadId": "main"}} {
		r := newMCPRig(t, session)
		_, key := r.read("main", "size")
		write := r.call("main", engine.Write, "size")
		write.Input = []byte(`{"content":"package size"}`)
		for first := 1; first < 2000; first += 250 {
			if first == 1001 && engine.New(r.options).Check(write) == "" {
				t.Fatal("a file that is half unseen may be overwritten")
			}
			r.retrieve(object{"key": key, "lines": fmt.Sprint(first, "-", first+249)}, meta)
		}
		if reason := engine.New(r.options).Check(write); reason != "" {
			t.Errorf("after all of it was retrieved: %s", reason)
		}
	}
}

func TestMCPTellsTheModelOfBadCalls(t *testing.T) {
	r := newMCPRig(t, "")
	_, key := r.read("main", "size")
	for _, arguments := range []object{
		nil, {"key": "0123456789a"}, {"key": "../config"}, {"key": key, "grep": "("}, {"key": key, "page": 99},
	} {
		if text, isError := r.retrieve(arguments, nil); !isError || text == "" {
			t.Errorf("%v: got %.100q, want an error", arguments, text)
		}
	}
}
