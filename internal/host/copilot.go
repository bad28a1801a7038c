package host

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"thresh/internal/engine"
)

// Past copilotLimit, Copilot CLI saves a result and shows a notice.
const copilotLimit = 20 << 10

func copilotHost() Host {
	folder := func(s Site) string { return s.folder("COPILOT_HOME", ".copilot") }
	return Host{
		Name: "copilot", Title: "Copilot CLI", Program: "copilot", folder: folder,
		hooks: &hooks{
			settings: func(s Site) string { return filepath.Join(s.within(".github", folder(s)), "hooks", "thresh.json") },
			events:   []event{{name: "sessionStart"}, {name: "preToolUse"}, {name: "postToolUse"}},
			handler: func(l line) handler {
				return handler{Type: "command", Bash: l.posix(), PowerShell: l.windows(), TimeoutSec: hookSeconds}
			},
			sent:   func(p payload) bool { return !p.has("hook_event_name") && (p.has("sessionId") || p.has("toolName")) },
			answer: answerCopilot,
			sample: func(_, output string) (fields, error) {
				return fields{"toolName": "bash", "toolResult": fields{"resultType": "success", "textResultForLlm": output}}, nil
			},
		},
	}
}

// answerCopilot tells the events apart by their keys, as the payload does not name them.
func answerCopilot(h *hook) any {
	p := h.payload
	scope := engine.Scope{Session: p.text("sessionId"), Cwd: p.text("cwd")}
	if !p.has("toolName") {
		if source := p.text("source"); source == "" || source == "resume" {
			return nil
		}
		return fields{"additionalContext": h.prompt(scope)}
	}
	call := newCall(scope, "", p.text("toolName"), p["toolArgs"], map[string]Kind{
		"bash": engine.Bash, "view": engine.Read, "grep": engine.Grep, "rg": engine.Grep, "glob": engine.Glob,
		"edit": engine.Edit, "apply_patch": engine.Edit, "create": engine.Write,
	})
	if !p.has("toolResult") {
		if reason := h.refusal(call); reason != "" {
			return fields{"permissionDecision": "deny", "permissionDecisionReason": reason}
		}
		return nil
	}
	result := p["toolResult"].Map()
	call.Blind = true // nothing says that a compaction has happened
	call.Output, call.Tail, call.Exit = splitCopilotStatus(result["textResultForLlm"].Str)
	if saved := copilotSavedOutput(call.Output); saved != "" {
		call.Full, call.Limit = []engine.Part{{File: saved}}, copilotLimit
	}
	if report := h.shorten(call); report.Changed {
		return fields{"modifiedResult": fields{"resultType": cmp.Or(result["resultType"].Str, "success"), "textResultForLlm": report.Text}}
	}
	return nil
}

// splitCopilotStatus takes off a last line such as "<shellId: 0 completed with exit code 3>".
func splitCopilotStatus(text string) (output, tail string, exit *int) {
	at := max(0, strings.LastIndexByte(text, '\n'))
	line, closed := strings.CutSuffix(strings.TrimPrefix(text[at:], "\n"), ">")
	if !closed || !strings.HasPrefix(line, "<") || !strings.Contains(line, "shellId: ") && !strings.Contains(line, "exit code ") {
		return text, "", nil
	}
	_, status, _ := strings.Cut(line, "exit code ")
	if code, err := strconv.Atoi(status); err == nil {
		exit = &code
	}
	return text[:at], text[at:], exit
}

// copilotSavedOutput returns the file that the host's notice names. A command may print
// the same words, so only a file of the host's own is taken.
func copilotSavedOutput(text string) string {
	notice, _, _ := strings.Cut(text, "\n")
	_, path, _ := strings.Cut(notice, "). Saved to: ")
	if !strings.HasPrefix(notice, "Output too large to read at once (") ||
		filepath.Dir(path) != filepath.Clean(os.TempDir()) || !strings.Contains(filepath.Base(path), "-copilot-tool-output-") {
		return ""
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}
