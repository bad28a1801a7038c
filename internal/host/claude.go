package host

import (
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"thresh/internal/engine"
)

const (
	// Past these sizes, Claude Code saves a result and shows a notice of about claudeNotice bytes.
	claudeLimit, claudeGrepLimit, claudeMCPLimit = 30_000, 20_000, 50_000
	claudeNotice                                 = 2300
	// claudeModVariable holds the id of the session in which thresh's mod is live.
	claudeModVariable = "THRESH_CLAUDE_MOD"
)

func claudeHost() Host {
	folder := func(s Site) string { return s.folder("CLAUDE_CONFIG_DIR", ".claude") }
	settings := func(s Site) string { return filepath.Join(s.within(".claude", folder(s)), "settings.json") }
	return Host{
		Name: "claude", Title: "Claude Code", Program: "claude", folder: folder,
		files:    func(s Site) []file { return claudeModFiles(s.within(".claude", folder(s)), s) },
		diagnose: switchedOff(settings, "disableAllHooks", gjson.True),
		hooks: &hooks{
			settings: settings, grouped: true, readsBOM: true,
			events: []event{
				{name: "SessionStart"}, {name: "SubagentStart"}, {name: "UserPromptSubmit"},
				{"PreToolUse", "Bash|Edit|MultiEdit|NotebookEdit|Write"}, {name: "PostToolUse"},
			},
			// On Windows too: there it runs hooks with Git Bash.
			handler: func(l line) handler { return handler{Type: "command", Command: l.posix(), Timeout: hookSeconds} },
			sent:    sentByClaude, answer: answerClaude,
			sample: func(_, output string) (fields, error) {
				return fields{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": fields{"stdout": output}}, nil
			},
		},
	}
}

// sentByClaude tells it from the hosts that copy its payload: Cursor and Copilot also load its settings.
func sentByClaude(p payload) bool {
	copilots := p.has("timestamp") && !p.has("transcript_path")
	return p.has("hook_event_name") && !copilots && !p.has("cursor_version") && !isGeminiEvent(p)
}

func answerClaude(h *hook) any {
	p := h.payload
	switch event := p.text("hook_event_name"); {
	case event == "SessionStart": // also after a compaction
		h.forget()
		return h.greet()
	case event == "SubagentStart":
		return h.greet()
	case p.has("session_id") && os.Getenv(claudeModVariable) == p.text("session_id"):
	case event == "UserPromptSubmit": // no event reports a rewind, but a prompt follows each
		h.forget()
	case event == "PreToolUse":
		return h.denyIfHarmful(claudeCall(p))
	case event == "PostToolUse":
		if output := claudeOutput(h, claudeCall(p), p["tool_response"]); output != nil {
			return h.specific(fields{"updatedToolOutput": output})
		}
	}
	return nil
}

func claudeCall(p payload) engine.Call {
	return newCall(p.scope(), p.text("tool_use_id"), p.text("tool_name"), p["tool_input"], map[string]Kind{
		"Bash": engine.Bash, "Read": engine.Read, "Grep": engine.Grep, "Glob": engine.Glob,
		"Edit": engine.Edit, "MultiEdit": engine.Edit, "NotebookEdit": engine.Edit, "Write": engine.Write,
	})
}

// claudeOutput returns a replacement in the tool's own shape, or nil.
func claudeOutput(h *hook, call engine.Call, response gjson.Result) any {
	if response.IsArray() {
		if call.Blind = len(response.Raw) > claudeMCPLimit; call.Blind {
			defer h.bookAgainst(response.Raw[:claudeNotice])
		}
		if blocks := h.shortenBlocks(call, response); blocks != nil {
			return blocks
		}
		return nil
	}
	parts := response.Map()
	switch {
	case call.Tool == engine.Bash && parts["isImage"].Bool():
	case call.Tool == engine.Bash && parts["stdout"].Exists():
		return claudeShell(h, call, parts)
	case call.Tool == engine.Read && parts["type"].Str == "text":
		// The host numbers the lines afterwards, so each must stay in its place. Later results can still refer to them.
		file := parts["file"].Map()
		call.Output, call.Retrieved = file["content"].Str, true
		if report := h.shorten(call); report.Changed {
			return with(parts, "file", with(file, "content", report.Text))
		}
	case call.Tool == engine.Grep && parts["content"].Str != "":
		if call.Output, call.Limit = parts["content"].Str, claudeGrepLimit; len(call.Output) > call.Limit {
			call.Blind = true
			defer h.bookAgainst(call.Output[:claudeNotice])
		}
		if report := h.shorten(call); report.Changed {
			return with(parts, "content", report.Text)
		}
	case call.Tool == engine.Edit || call.Tool == engine.Write:
		h.shorten(call) // the model is shown none of the response, but what it wrote stays in view
	default:
		return h.maskValue(call.Cwd, response)
	}
	return nil
}

func claudeShell(h *hook, call engine.Call, parts map[string]gjson.Result) any {
	call.Output, call.Limit = parts["stdout"].Str, claudeLimit
	// A status that it has a reading for, as of grep or diff, is not 0 and yet counts as success.
	if !parts["interrupted"].Bool() && !parts["returnCodeInterpretation"].Exists() && !parts["backgroundTaskId"].Exists() {
		call.Exit = new(0)
	}
	saved := parts["persistedOutputPath"].Str
	if saved != "" {
		call.Output, call.Full = call.Output[:min(len(call.Output), claudeNotice)], []engine.Part{{File: saved}}
		call.Blind = true // a long range is not evicted, and the host then shows only its start
	}
	report, stderr := h.shorten(call), h.mask(call.Cwd, parts["stderr"].Str)
	if !report.Changed && stderr == parts["stderr"].Str {
		return nil
	}
	output := with(parts, "stdout", report.Text)
	output["stderr"] = stderr
	if len(report.Stages) > 0 { // else the text may be only the start, and the notice must stay
		delete(output, "persistedOutputPath")
		delete(output, "persistedOutputSize")
	}
	return output
}
