package known

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"thresh/internal/config"
	"thresh/internal/engine"
	"thresh/internal/hook"
	"thresh/internal/host/claude"
	"thresh/internal/ledger"
	"thresh/internal/store"
)

type fields = hook.Fields

const (
	byteOrderMark = "\uFEFF"
	// Past claudeLimit, Claude Code shows a notice of about claudeNotice bytes.
	claudeLimit, claudeNotice = 30_000, 2300
)

// A rig sends payloads that were captured from the real hosts, with parts of them changed.
type rig struct {
	testing.TB
	home    string
	options engine.Options
	calls   int
}

func newRig(t testing.TB) *rig {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"GEMINI_CLI_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", claude.ModVariable} {
		t.Setenv(name, "")
	}
	state := filepath.Join(home, "thresh")
	return &rig{TB: t, home: home, options: engine.Options{
		Dirs: config.Dirs{State: state, Config: state}, Store: store.Store{Dir: state}, Program: func() string { return "/opt/thresh" },
	}}
}

// payload returns a captured payload with a new call id, and with values set at dotted paths.
func (r *rig) payload(name string, changes fields) []byte {
	var p map[string]any
	if err := json.Unmarshal([]byte(gjson.Get(r.read("testdata/payloads.json"), name).Raw), &p); err != nil {
		r.Fatal(name, err)
	}
	r.calls++
	if id, ok := p["tool_use_id"].(string); ok {
		p["tool_use_id"] = fmt.Sprint(id, r.calls)
	}
	if _, ok := p["transcript_path"]; ok {
		p["transcript_path"] = filepath.Join(r.home, "chats", "session.jsonl")
	}
	for path, value := range changes {
		at, keys := p, strings.Split(path, ".")
		for _, key := range keys[:len(keys)-1] {
			at = at[key].(map[string]any)
		}
		at[keys[len(keys)-1]] = value
	}
	return hook.Encode(p)
}

func (r *rig) sendAs(host string, payload []byte) gjson.Result {
	r.Helper()
	reply, finish := Hook(host, payload, r.options)
	if finish(); !json.Valid(reply) || reply[0] != '{' {
		r.Fatalf("the reply is %q", reply)
	}
	return gjson.ParseBytes(reply)
}

func (r *rig) send(name string, changes fields) gjson.Result {
	r.Helper()
	return r.sendAs(strings.Fields(name)[0], r.payload(name, changes))
}

func (r *rig) read(path string) string {
	r.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		r.Fatal(err)
	}
	return string(data)
}

func (r *rig) write(name, text string) string {
	path := filepath.Join(r.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		r.Fatal(err)
	}
	return path
}

func (r *rig) holds(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is not in %.600q", part, text)
		}
	}
}

func (r *rig) lacks(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if text == "" || strings.Contains(text, part) {
			r.Errorf("want text without %q, got %.600q", part, text)
		}
	}
}

func (r *rig) untouched(reply gjson.Result) {
	r.Helper()
	if len(reply.Map()) > 0 {
		r.Errorf("want no change, got %.300s", reply.Raw)
	}
}

// saved returns the tokens that the last result is booked to have saved.
func (r *rig) saved() int {
	last, ok := ledger.Last(r.options.Store, time.Now(), func(record ledger.Record) bool { return record.Kind == ledger.Result })
	if !ok {
		r.Fatal("nothing is booked")
	}
	return last.Before - last.After
}

func newSecret() string { return "ghp_" + (rand.Text() + rand.Text())[:36] }

func passingLog(tests int) string {
	var b strings.Builder
	for i := range tests {
		fmt.Fprintf(&b, "=== RUN   TestCase%d\n--- PASS: TestCase%d (0.00s)\n", i, i)
	}
	return b.String() + "PASS\nok  \texample.com/m\t0.1s"
}

func source(name string, lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintf(&b, "func %s%d(total int) int { return total*%d + offset }\n", name, i, i*7)
	}
	return b.String()
}

const claudeOut = "hookSpecificOutput.updatedToolOutput"

func claudeRun(command, output string) fields {
	return fields{"tool_input.command": command, "tool_response.stdout": output}
}

func TestWhatIsNotAPayloadChangesNothing(t *testing.T) {
	r := newRig(t)
	whole := r.payload("claude shell", claudeRun("go test -v", passingLog(50)))
	for _, host := range []string{"claude", "codex", "gemini", "copilot", "cursor", "pi", "nobody"} {
		for _, input := range []string{"", "null", "[]", `"x"`, "{}", "\xff\x00", string(whole[:len(whole)/2])} {
			r.untouched(r.sendAs(host, []byte(input)))
		}
	}
	r.holds(r.sendAs("claude", append([]byte(byteOrderMark), whole...)).Raw, "[thresh ")
}

func TestAnUnknownHostAndAPanicStillMask(t *testing.T) {
	r, secret := newRig(t), newSecret()
	payload := r.payload("claude shell", claudeRun("go test -v", passingLog(50)+"\ntoken "+secret))
	unknown := r.sendAs("nobody", payload)
	r.write("thresh/config.toml", "mistyped = 1")
	panicked := false
	r.options.Warn = func(config.Problem) {
		if !panicked {
			panicked = true
			panic("broken")
		}
	}
	for _, reply := range []gjson.Result{unknown, r.sendAs("claude", payload)} {
		r.holds(reply.Get(claudeOut+".stdout").Str, "TestCase49", "[masked ")
		r.lacks(reply.Raw, secret, "[thresh ")
	}
}

func TestOtherHostsThatLoadClaudesSettingsAreLeftToTheirOwnHook(t *testing.T) {
	r := newRig(t)
	printed := claudeRun("env", "token "+newSecret())
	r.untouched(r.sendAs("claude", r.payload("copilot through claude settings", fields{"tool_response": fields{"stdout": "token " + newSecret()}})))
	r.holds(r.send("claude shell", printed).Raw, "[masked ")
	printed["cursor_version"] = "3.0"
	r.untouched(r.send("claude shell", printed))
}

func TestShortenedTextIsNotShortenedAgain(t *testing.T) {
	r := newRig(t)
	short := r.send("claude shell", claudeRun("go test -v", passingLog(50))).Get(claudeOut + ".stdout").Str
	r.holds(short, "[thresh ")
	r.untouched(r.send("claude shell", claudeRun("./check", short+"\n"+passingLog(40))))
}

func TestThePromptIsGivenOnceToAConversation(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"claude start", "codex start", "gemini start", "copilot start"} {
		r.holds(r.send(name, nil).Raw, "additionalContext", "THRESH=off")
		r.untouched(r.send(name, fields{"source": "resume"}))
	}
}

func TestAWriteOfAMaskIsDeniedAndNothingIsAllowed(t *testing.T) {
	r := newRig(t)
	mask := r.send("claude shell", claudeRun("cat .env", "TOKEN="+newSecret())).Get(claudeOut + ".stdout").Str
	for command, denied := range map[string]bool{"echo '" + mask + "' > .env": true, "git status && git push": false} {
		for _, reply := range []gjson.Result{
			r.send("claude shell", fields{"hook_event_name": "PreToolUse", "tool_input.command": command}),
			r.send("codex before", fields{"tool_input.command": command}),
			r.send("gemini shell", fields{"hook_event_name": "BeforeTool", "tool_input.command": command}),
			r.send("copilot before", fields{"toolArgs.command": command}),
			r.send("copilot before", fields{"toolArgs": string(hook.Encode(fields{"command": command}))}),
		} {
			if denied {
				r.holds(reply.Raw, `"deny"`, "thresh refused")
			} else {
				r.untouched(reply)
			}
		}
	}
	patch := "*** Begin Patch\n*** Add File: .env\n+" + mask + "\n*** End Patch\n"
	r.holds(r.send("codex patch", fields{"tool_input.command": patch}).Raw, `"deny"`)
}

func TestClaudesReadKeepsEveryLineInItsPlace(t *testing.T) {
	r := newRig(t)
	body := make([]byte, 600)
	_, _ = rand.Read(body)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: body}))
	code := strings.Repeat(rand.Text(), 200) + "\n" + source("price", 1500)
	for range 2 {
		file := r.send("claude read", fields{"tool_response.file.content": key + code}).Get(claudeOut + ".file")
		shown := file.Get("content").Str
		if !strings.HasSuffix(shown, code) || strings.Count(shown, "\n") != strings.Count(key+code, "\n") || file.Get("startLine").Int() != 1 {
			t.Errorf("lines have moved: %.900q", shown)
		}
		r.holds(shown, "[masked ")
	}
}

func TestClaudeRefersOnlyToWhatIsInView(t *testing.T) {
	code := source("price", 80)
	for name, test := range map[string]struct {
		between, again fields
		refers         bool
	}{
		"in the same turn":   {refers: true},
		"after a compaction": {between: fields{"source": "compact"}},
		"after a prompt":     {between: fields{"hook_event_name": "UserPromptSubmit", "source": nil}},
		"in a subagent":      {again: fields{"agent_id": "a1"}},
		"in another session": {again: fields{"session_id": "other"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.holds(r.send("claude shell", claudeRun("head -80 a.go", code)).Raw, "[result #")
			if test.between != nil {
				r.send("claude start", test.between)
			}
			again := claudeRun("cat a.go", code)
			maps.Copy(again, test.again)
			if reply := r.send("claude shell", again); strings.Contains(reply.Raw, "same as in result #") != test.refers {
				t.Errorf("got %.300s", reply.Raw)
			}
		})
	}
}

func TestClaudesSavedOutput(t *testing.T) {
	r, secret := newRig(t), newSecret()
	log := "token " + secret + "\n" + passingLog(2000)
	saved := claudeRun("go test -v", log[:claudeLimit])
	saved["tool_response.persistedOutputPath"] = r.write("saved.txt", log)
	output := r.send("claude shell", saved).Get(claudeOut)
	r.holds(output.Raw, "example.com/m", `"interrupted":false`)
	r.lacks(output.Raw, "persistedOutputPath", secret)
	if r.saved() > claudeNotice {
		t.Errorf("%d tokens are booked as saved, but the host would have shown only its notice", r.saved())
	}

	saved["tool_input.command"] = "THRESH=off go test -v"
	output = r.send("claude shell", saved).Get(claudeOut)
	r.holds(output.Raw, "persistedOutputPath", "[masked ")
}

func TestClaudesNoticeIsTheBaselineOfALongResult(t *testing.T) {
	r := newRig(t)
	for _, result := range []fields{
		{"tool_response": []fields{{"type": "text", "text": passingLog(2000)}}},
		{"tool_name": "Grep", "tool_response": fields{"mode": "content", "content": source("price", 500)}},
	} {
		if r.holds(r.send("claude mcp", result).Raw, "[thresh "); r.saved() > claudeNotice {
			t.Errorf("%d tokens are booked as saved", r.saved())
		}
	}
}

func TestClaudesOtherToolsKeepTheirShape(t *testing.T) {
	r, secret := newRig(t), newSecret()
	image := fields{"type": "image", "data": secret}
	blocks := r.send("claude mcp", fields{"tool_response": []fields{image, {"type": "text", "text": passingLog(50)}}}).Get(claudeOut)
	r.holds(blocks.Get("0.data").Str, secret)
	r.holds(blocks.Get("1.text").Str, "[thresh ")

	fetched := fields{"code": json.Number("12345678901234567890"), "parts": []any{image, "token " + secret}}
	output := r.send("claude mcp", fields{"tool_name": "WebFetch", "tool_response": fetched}).Get(claudeOut)
	r.holds(output.Raw, "12345678901234567890", `"data":"`+secret, `"token [masked `)
	r.untouched(r.send("claude edit", fields{"tool_response.originalFile": "token " + secret}))
}

func TestClaudesHooksStandAsideForTheMod(t *testing.T) {
	r := newRig(t)
	t.Setenv(claude.ModVariable, "outer")
	run := claudeRun("go test -v", passingLog(50))
	r.holds(r.send("claude shell", run).Raw, "[thresh ")
	run["session_id"] = "outer"
	r.untouched(r.send("claude shell", run))
}

// FuzzAnswer calls the hosts' code without the guard that would hide a panic.
func FuzzAnswer(f *testing.F) {
	r := newRig(f)
	for name, p := range gjson.Parse(r.read("testdata/payloads.json")).Map() {
		f.Add(name, p.Raw)
	}
	f.Fuzz(func(t *testing.T, name, input string) {
		name, _, _ = strings.Cut(name, " ")
		host, _ := Named(name)
		if host.Hook == nil || !json.Valid([]byte(input)) {
			return
		}
		p := hook.Payload(gjson.Parse(input).Map())
		delete(p, "transcript_path") // a file would be written beside it
		reply := hook.Encode(host.Hook.Answer(hook.NewEvent(p, host.Dialect, r.options)))
		if !json.Valid(reply) {
			t.Errorf("the reply is %q", reply)
		}
	})
}

// BenchmarkHook shortens a 20 KB result, 200 calls into a conversation.
func BenchmarkHook(b *testing.B) {
	r := newRig(b)
	for i := range 200 {
		name := fmt.Sprint("file", i)
		r.send("claude shell", claudeRun("cat "+name+".go", source(name, 10+i%100)))
	}
	payload := r.payload("claude shell", claudeRun("go test -v", passingLog(400)))
	logs, _ := filepath.Glob(filepath.Join(r.options.Store.Dir, store.SessionsDir, "*"))
	size := int64(len(r.read(logs[0])))
	for b.Loop() {
		r.sendAs("claude", payload)
		_ = os.Truncate(logs[0], size)
	}
}

func TestADeepPayloadIsLeftAlone(t *testing.T) {
	if reply, _ := Hook("claude", bytes.Repeat([]byte("["), 20<<20), engine.Options{}); string(reply) != "{}\n" {
		t.Errorf("replied %.100s", reply)
	}
}
