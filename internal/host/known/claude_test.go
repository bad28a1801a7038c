package known

import (
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"thresh/internal/host/claude"
	"thresh/internal/store"
)

func TestClaudesReadKeepsEveryLineInItsPlace(t *testing.T) {
	r := newRig(t)
	body := make([]byte, 600)
	_, _ = rand.Read(body)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: body}))
	code := strings.Repeat(rand.Text(), 200) + "\n" + source("price", 1500)
	for range 2 {
		file := r.send("claude read", fields{"tool_response.file.content": key + code}).Get(claudeOut + ".file")
		shown := file.Get("content").Str
		sameLength := strings.Count(shown, "\n") == strings.Count(key+code, "\n")
		if !strings.HasSuffix(shown, code) || !sameLength || file.Get("startLine").Int() != 1 {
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
			reply := r.send("claude shell", again)
			if strings.Contains(reply.Raw, "same as in result #") != test.refers {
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
		r.holds(r.send("claude mcp", result).Raw, "[thresh ")
		if r.saved() > claudeNotice {
			t.Errorf("%d tokens are booked as saved", r.saved())
		}
	}
}

func TestClaudesOtherToolsKeepTheirShape(t *testing.T) {
	r, secret := newRig(t), newSecret()
	image := fields{"type": "image", "data": secret}
	response := []fields{image, {"type": "text", "text": passingLog(50)}}
	blocks := r.send("claude mcp", fields{"tool_response": response}).Get(claudeOut)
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

func TestClaudeRefersToNothingFromBeforeALongPause(t *testing.T) {
	code := source("price", 80)
	for pause, refers := range map[time.Duration]bool{50 * time.Minute: true, 61 * time.Minute: false} {
		r := newRig(t)
		r.send("claude shell", claudeRun("cat a.go", code))
		logs, _ := filepath.Glob(filepath.Join(r.options.Store.Dir, store.SessionsDir, "*.log"))
		then := fmt.Sprint(`"time":`, time.Now().Add(-pause).Unix())
		aged := regexp.MustCompile(`"time":\d+`).ReplaceAllString(r.read(logs[0]), then)
		if err := os.WriteFile(logs[0], []byte(aged), 0o600); err != nil {
			t.Fatal(err)
		}
		reply := r.send("claude shell", claudeRun("cat ./a.go", code))
		if strings.Contains(reply.Raw, "same as in result #") != refers {
			t.Errorf("after %v: %.300s", pause, reply.Raw)
		}
	}
}
