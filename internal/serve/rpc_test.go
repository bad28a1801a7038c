package serve

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"thresh/internal/engine"
	"thresh/internal/store"
)

func newEngine(t testing.TB) *engine.Engine {
	return engine.New(engine.Options{
		Store: store.Store{Dir: t.TempDir()}, Tools: true, Program: func() string { return "thresh" },
	})
}

func TestBadMessagesGetErrorsAndServingGoesOn(t *testing.T) {
	const after = `{"jsonrpc":"2.0","id":"z","method":"result",` +
		`"params":{"session":"t","id":"1","tool":"bash","output":"<ok>\n"}}`
	for line, want := range map[string]string{
		`{"id":1,"method":"describe"`: `"id":1,"error":{"code":-32700`,
		`[1]`:                         `"id":null,"error":{"code":-32600`,
		`{"id":2,"method":"dance"}`:   `"id":2,"error":{"code":-32601`,
		`{"id":3,"method":"step","params":{"tokens":"many"}}`:                  `"id":3,"error":{"code":-32602`,
		`{"id":4,"method":"result","params":{"output":"x"}}`:                   `session and id are required`,
		`{"id":5,"method":"step","params":` + strings.Repeat("[", 20_000):      `exceeded max depth`,
		`{"id":6,"method":"mask","x":"` + strings.Repeat("x", MaxMessageBytes): `"id":6,"error":{"code":-32600`,
		"\uFEFF" + `{"id":7,"method":"step","params":{}}` + "\r":               `"id":7,"result":{"replace":[]}`,
	} {
		var out strings.Builder
		in := io.MultiReader(strings.NewReader(line), strings.NewReader("\n\n"+after))
		if err := Lines(newEngine(t), "1", in, &out); err != nil {
			t.Fatal(err)
		}
		first, second, _ := strings.Cut(out.String(), "\n")
		if !strings.Contains(first, want) || second != `{"jsonrpc":"2.0","id":"z","result":{"text":"<ok>\n"}}`+"\n" {
			t.Errorf("%.60s got\n%s", line, out.String())
		}
	}
}

func TestSessionsKeepTheirOrderAndDoNotWaitForEachOther(t *testing.T) {
	release := make(chan struct{})
	methods := map[string]method{
		"wait":  func([]byte) (any, error) { <-release; return "waited", nil },
		"panic": func([]byte) (any, error) { panic("boom") },
	}
	var in strings.Builder
	for id, call := range []string{"wait a", "panic a", "panic b"} {
		name, session, _ := strings.Cut(call, " ")
		fmt.Fprintf(&in, `{"id":%d,"method":%q,"params":{"session":%q}}`+"\n", id, name, session)
	}
	replies, out := io.Pipe()
	go func() { out.CloseWithError(serveLines(strings.NewReader(in.String()), out, func(any) {}, methods)) }()
	var order []int
	for lines := bufio.NewScanner(replies); lines.Scan(); {
		var reply struct{ ID int }
		if err := json.Unmarshal(lines.Bytes(), &reply); err != nil {
			t.Fatal(err)
		}
		order = append(order, reply.ID)
		if len(order) == 1 {
			close(release)
		}
	}
	if fmt.Sprint(order) != "[2 0 1]" {
		t.Errorf("replies came in the order %v", order)
	}
}

func FuzzLines(f *testing.F) {
	names := []string{"describe", "configure", "step", "mask", "check", "call", "forget", "status", "show"}
	for _, name := range names {
		f.Add(name, `{"session":"s","parent":"p","id":"1","tool":"write","name":"evict_retrieve",`+
			`"arguments":{"key":"ab123456789"},`+
			`"input":{"content":"[L1]"},"texts":["a"],"settings":{"previewBytes":1},"visible":[{"id":"1"}]}`)
	}
	e := newEngine(f)
	f.Fuzz(func(t *testing.T, name, params string) {
		if name == "result" { // It opens the files that it is given, and the engine has its own target.
			return
		}
		var out strings.Builder
		in := strings.NewReader(fmt.Sprintf(`{"id":1,"method":%q,"params":%s}`, name, params))
		if err := Lines(e, "1", in, &out); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			if !json.Valid([]byte(line)) || strings.Contains(line, fmt.Sprint(internalError)+`,"message"`) {
				t.Errorf("replied %s", line)
			}
		}
	})
}
