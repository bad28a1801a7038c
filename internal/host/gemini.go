package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"thresh/internal/engine"
	"thresh/internal/sheet"
)

const (
	geminiLimit = 40_000 // on a command's output

	geminiOpening, geminiClosing = "<untrusted_context", "\n</untrusted_context>"
)

func geminiFolder(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
}

func geminiHost() Host {
	folder := func(s Site) string { return geminiFolder(s.Home) }
	settings := func(s Site) string { return filepath.Join(s.within(".gemini", folder(s)), "settings.json") }
	return Host{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini", folder: folder,
		diagnose: switchedOff(settings, "hooksConfig.enabled", gjson.False),
		hooks: &hooks{
			settings: settings, grouped: true, readsComments: true,
			events: []event{{name: "SessionStart"}, {"BeforeTool", "^(run_shell_command|replace|write_file)$"}, {name: "AfterTool"}},
			handler: func(l line) handler {
				return handler{Name: "thresh", Type: "command", Command: l.native(), Timeout: hookSeconds * 1000}
			},
			sent:   func(p payload) bool { return isGeminiEvent(p) || p.text("hook_event_name") == "SessionStart" },
			answer: answerGemini,
			sample: func(folder, output string) (fields, error) {
				return fields{
					"hook_event_name": "AfterTool", "transcript_path": filepath.Join(folder, "chats", "session.jsonl"),
					"tool_name": "run_shell_command", "tool_response": fields{"llmContent": output},
				}, nil
			},
		},
	}
}

func isGeminiEvent(p payload) bool {
	return p.text("hook_event_name") == "BeforeTool" || p.text("hook_event_name") == "AfterTool"
}

func answerGemini(h *hook) any {
	p := h.payload
	if !isGeminiEvent(p) {
		return h.greet()
	}
	call := newCall(p.scope(), "", p.text("tool_name"), p["tool_input"], map[string]Kind{
		"run_shell_command": engine.Bash, geminiReader: engine.Read, "grep_search": engine.Grep, "search_file_content": engine.Grep,
		"glob": engine.Glob, "replace": engine.Edit, "write_file": engine.Write,
	})
	call.Blind = true // it shrinks old results unannounced, and a subagent's calls look like its parent's
	if p.text("hook_event_name") == "BeforeTool" {
		if reason := h.refusal(call); reason != "" {
			return fields{"decision": "deny", "reason": reason}
		}
		return nil
	}
	folder := geminiHandOverFolder(p.text("transcript_path"))
	if path := p["tool_input"].Get("file_path").Str; p.has("original_request_name") && folder != "" && filepath.Dir(path) == folder {
		_ = os.Remove(path) // this is the read that thresh asked for, and the host clears what is left
		return nil
	}
	return geminiResult(h, call, p["tool_response"].Map(), folder)
}

// geminiResult has the host read the new text from a file in folder, which it then shows as the first tool's result.
func geminiResult(h *hook, call engine.Call, response map[string]gjson.Result, folder string) any {
	text, ok := geminiText(response)
	if !ok {
		return nil
	}
	unwrapGemini(&call, text)
	// The host asks before it runs flags that it has seen in outside content. Text that came back by recall would not count as that.
	outside := strings.Contains(text, geminiOpening) && (call.Tool != engine.Bash || !strings.HasPrefix(call.Head, geminiOpening+">"))
	mayRead := !response["error"].IsObject() && geminiMayRead(call.Cwd)
	// Its own subagents that have other tools may lack read_file.
	call.Retrieved = !mayRead || outside || slices.Contains([]Kind{engine.Edit, engine.Write, engine.Other}, call.Tool)
	report := h.shorten(call)
	if !report.Changed {
		return nil
	}
	short := geminiRecall(report, h.engine.Program)
	if mayRead {
		if path, err := geminiHandOver(folder, short); err == nil {
			arguments := fields{"file_path": path, "end_line": strings.Count(short, "\n") + 1}
			return h.specific(fields{"tailToolCallRequest": fields{"name": geminiReader, "args": arguments}})
		}
	}
	if h.holdsSecret(call.Cwd, text) { // the only other way is shown as an error
		return fields{"decision": "deny", "reason": "the call did run; this is its result with secrets masked.\n" + short}
	}
	return h.withdraw()
}

// geminiText returns what the model is shown, if that is only text.
func geminiText(response map[string]gjson.Result) (text string, ok bool) {
	content := response["llmContent"]
	if message := response["error"].Get("message"); message.Exists() {
		content = message
	}
	var texts []string
	for _, part := range content.Array() {
		if part.IsObject() {
			part = part.Get("text")
		}
		if part.Type != gjson.String {
			return "", false
		}
		texts = append(texts, part.Str)
	}
	return strings.Join(texts, "\n"), len(texts) > 0
}

// unwrapGemini sets the host's own lines aside as the call's head and tail.
func unwrapGemini(call *engine.Call, text string) {
	start, end := 0, len(text)
	if at := strings.LastIndex(text, "\n\n--- Newly Discovered Project Context ---\n"); at >= 0 {
		end = at
	}
	const partial = "\n--- FILE CONTENT (truncated) ---\n"
	if at := strings.Index(text[:end], partial); at >= 0 && strings.HasPrefix(text, "\nIMPORTANT: ") {
		start = at + len(partial)
	}
	if inner, closed := strings.CutSuffix(text[:end], geminiClosing); closed && strings.HasPrefix(inner, geminiOpening) {
		start, end = strings.IndexByte(inner, '\n')+1, len(inner)
	}
	if call.Tool == engine.Bash {
		call.Limit = geminiLimit
		if strings.HasPrefix(text[start:end], "Output: ") {
			start, call.Exit = start+len("Output: "), new(0)
		}
		for _, label := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code"} {
			at := start + max(0, strings.LastIndexByte(text[start:end], '\n'))
			value, ok := strings.CutPrefix(text[at:end], "\n"+label+": ")
			if !ok {
				continue
			}
			if end = at; label == "Signal" || label == "Exit Code" {
				code, _ := strconv.Atoi(value)
				call.Exit = new(cmp.Or(code, 1))
			}
		}
	}
	call.Head, call.Output, call.Tail = text[:start], text[start:end], text[end:]
}

// geminiRecall moves the binary's path out of the wrapper: the host asks before it runs a path that it has seen in there.
func geminiRecall(report engine.Report, program func() string) string {
	if report.Key == "" || !strings.Contains(report.Text, sheet.MarkerPrefix) || !strings.Contains(report.Text, geminiClosing) {
		return report.Text
	}
	how := "run " + program() + " recall " + report.Key
	text := strings.ReplaceAll(report.Text, how, "run thresh recall "+report.Key)
	if text != report.Text {
		text += "\n[thresh is not on PATH: " + how + "]"
	}
	return text
}
