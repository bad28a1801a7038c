package host

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"thresh/internal/engine"
)

const (
	// Codex cuts a hook's text at 10,000 bytes, which is less than it shows of a result.
	codexRoom  = 10_000
	codexTrust = "start Codex, type /hooks and trust thresh's hooks"
)

func codexHost() Host {
	folder := func(s Site) string { return s.folder("CODEX_HOME", ".codex") }
	return Host{
		Name: "codex", Title: "Codex", Program: "codex", folder: folder, diagnose: diagnoseCodex,
		Next: "Codex skips new hooks without a word: " + codexTrust + ".\n" +
			"With a model that runs in code mode, as most do, Codex lets no hook shorten or mask a result.",
		hooks: &hooks{
			settings: func(s Site) string { return filepath.Join(s.within(".codex", folder(s)), "hooks.json") },
			grouped:  true,
			events: []event{
				{name: "SessionStart"}, {name: "SubagentStart"}, {name: "UserPromptSubmit"}, {name: "PostCompact"},
				{"PreToolUse", "Bash|apply_patch"}, {name: "PostToolUse"},
			},
			handler: func(l line) handler {
				return handler{Type: "command", Command: l.posix(), CommandWindows: l.windows(), Timeout: hookSeconds}
			},
			sent: sentByClaude, answer: answerCodex,
			sample: func(folder, output string) (fields, error) {
				transcript := filepath.Join(folder, "rollout.jsonl")
				err := os.WriteFile(transcript, []byte(`{"type":"CommandExecution","id":"sample","exit_code":0}`+"\n"), 0o600)
				return fields{
					"hook_event_name": "PostToolUse", "transcript_path": transcript,
					"tool_name": "Bash", "tool_use_id": "sample", "tool_response": output,
				}, err
			},
		},
	}
}

func answerCodex(h *hook) any {
	p := h.payload
	switch p.text("hook_event_name") {
	case "SessionStart":
		h.forget()
		return h.greet()
	case "SubagentStart":
		return h.greet()
	case "PostCompact", "UserPromptSubmit": // no event reports that turns were taken back, but a prompt follows
		h.forget()
	case "PreToolUse":
		return h.denyIfHarmful(codexCall(p))
	case "PostToolUse":
		// In code mode a script made the call, and gets the result whatever a hook says.
		if call := codexCall(p); !strings.HasPrefix(call.ID, "exec-") {
			return codexResult(h, call, p["tool_response"])
		}
	}
	return nil
}

func codexCall(p payload) engine.Call {
	input := p["tool_input"]
	if p.text("tool_name") == "apply_patch" {
		input = input.Get("command")
	}
	return newCall(p.scope(), p.text("tool_use_id"), p.text("tool_name"), input, map[string]Kind{"Bash": engine.Bash, "apply_patch": engine.Edit})
}

func codexResult(h *hook, call engine.Call, response gjson.Result) any {
	switch {
	case call.Tool == engine.Bash:
		readCodexShell(&call, response.Str, h.payload.text("transcript_path"))
	case response.Type == gjson.String:
		call.Output, call.Retrieved = response.Str, true
	default:
		text, ok := codexText(response)
		if !ok {
			return nil
		}
		call.Output = text
	}
	room := codexRoom - len(call.Head)
	if call.Full != nil {
		room = min(room, len(call.Output)) // the model may have asked for less
	}
	// A text that does not fit is better left as it is than evicted, unless that would show a secret.
	mustReplace := (call.Full != nil || len(call.Output) > room/2) && h.holdsSecret(call.Cwd, call.Output)
	if mustReplace {
		call.Limit = codexRoom - len(call.Head)
	}
	call.Blind = call.Full != nil || mustReplace // the host may show less than the engine gives
	report := h.shorten(call)
	if !report.Changed || len(report.Text) > len(call.Head)+room && !mustReplace {
		return h.withdraw()
	}
	// "block" would do the same, but is shown as a refusal.
	return fields{"continue": false, "stopReason": report.Text}
}

// codexText returns what the model is shown of an MCP result, if that is only text.
func codexText(response gjson.Result) (text string, ok bool) {
	parts := response.Map()
	if structured := parts["structuredContent"]; structured.IsObject() {
		return structured.Raw, true
	}
	var texts []string
	for _, block := range parts["content"].Array() {
		if block.Get("type").Str != "text" {
			return "", false
		}
		texts = append(texts, block.Get("text").Str)
	}
	return strings.Join(texts, "\n"), len(texts) > 0
}

// readCodexShell puts back the status line, which a replacement displaces and only the transcript has.
func readCodexShell(call *engine.Call, output, transcript string) {
	call.Output = output
	item := codexExecution(transcript, call.ID)
	status := item.Get("exit_code")
	if status.Type != gjson.Number {
		call.Head, call.Retrieved = "Process exited with an unknown code\nOutput:\n", true // only a secret is a reason to lose the status
		return
	}
	call.Exit = new(int(status.Int()))
	call.Head = fmt.Sprintf("Process exited with code %d\nOutput:\n", *call.Exit)
	if !strings.HasPrefix(output, "Warning: truncated output (") {
		return
	}
	if whole := item.Get("aggregated_output").Str; whole != "" && !strings.Contains(whole, "output truncated for persistence") {
		call.Full = []engine.Part{{Text: whole}}
	} else if warning, rest, ok := strings.Cut(output, "\n\n"); ok {
		call.Head, call.Output = call.Head+warning+"\n\n", rest
	}
}

// codexExecution finds a command's record near the end of a transcript, which Codex writes while the hook starts.
func codexExecution(transcript, id string) gjson.Result {
	file, err := os.Open(transcript)
	if err != nil {
		return gjson.Result{}
	}
	defer file.Close()
	quoted, _ := json.Marshal(id)
	opening := append([]byte(`{"type":"CommandExecution","id":`), quoted...)
	for attempt := range 8 {
		size, _ := file.Seek(0, io.SeekEnd)
		end := make([]byte, min(size, 64<<10<<attempt))
		count, _ := file.ReadAt(end, size-int64(len(end)))
		if at := bytes.LastIndex(end[:count], opening); at >= 0 {
			if record, _, whole := bytes.Cut(end[at:count], []byte("\n")); whole {
				return gjson.ParseBytes(record)
			}
		}
		time.Sleep(time.Duration(attempt) * 20 * time.Millisecond)
	}
	return gjson.Result{}
}

// diagnoseCodex asks Codex whether it will run the hooks. Trusting them is left to the user.
func diagnoseCodex(ctx context.Context, site Site) []Fault {
	list, err := listCodexHooks(ctx, cmp.Or(site.Project, site.Home))
	if err != nil {
		return []Fault{{"Codex could not be asked whether it trusts the hooks: " + err.Error(), "put codex on PATH, or " + codexTrust}}
	}
	source, loaded := "user", false
	if site.Project != "" {
		source = "project"
	}
	for _, hook := range list {
		if !startsHook(hook.Get("command").Str, "codex") || hook.Get("source").Str != source {
			continue
		}
		if loaded = true; hook.Get("trustStatus").Str != "trusted" || !hook.Get("enabled").Bool() {
			return []Fault{{"the hooks are untrusted or switched off, so Codex skips them", codexTrust}}
		}
	}
	if !loaded {
		return []Fault{{"Codex does not load the hooks", "trust the project in Codex, and take `hooks = false` out of [features] in its config.toml"}}
	}
	return nil
}

func listCodexHooks(ctx context.Context, cwd string) ([]gjson.Result, error) {
	server := exec.CommandContext(ctx, "codex", "app-server")
	server.WaitDelay = time.Second
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return nil, err
	}
	// Closing the pipe ends the read below, even if a child of the launcher still holds the other end.
	defer context.AfterFunc(ctx, func() { _ = replies.Close() })()
	defer func() { _ = errors.Join(requests.Close(), server.Wait()) }() // it ends with its input
	_, _ = requests.Write(slices.Concat(
		encode(fields{"id": 1, "method": "initialize", "params": fields{"clientInfo": fields{"name": "thresh", "version": "1"}}}),
		encode(fields{"id": 2, "method": "hooks/list", "params": fields{"cwds": []string{cwd}}}),
	))
	for lines := bufio.NewReader(replies); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil, errors.New("`codex app-server` gave no list of hooks")
		} else if gjson.Get(line, "id").Int() == 2 {
			return gjson.Get(line, "result.data.0.hooks").Array(), nil
		}
	}
}
