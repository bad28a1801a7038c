package host

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"thresh/internal/call"
	"thresh/internal/config"
	"thresh/internal/engine"
	"thresh/internal/ledger"
	"thresh/internal/sheet"
	"thresh/internal/tokens"
)

// hookDeadline is when a hook gives up shortening, and only masks.
const hookDeadline = 10 * time.Second

// A payload is what a host sends, by its top-level keys.
type payload map[string]gjson.Result

// Kind says what a tool does.
type Kind = call.Kind

// fields is a JSON object on its way out.
type fields map[string]any

// A hook is one run of `thresh hook`.
type hook struct {
	payload payload
	engine  *engine.Engine
	// maskOnly leaves out all that can fail, and keeps nothing.
	maskOnly bool
	// records are booked once it is known what the host will show.
	records []ledger.Record
}

// Hook returns the reply to a host's payload, which is always a JSON object, and the housekeeping to do once it is sent.
func Hook(name string, input []byte, options engine.Options) (reply []byte, tidy func()) {
	text := strings.TrimPrefix(string(input), byteOrderMark)
	if !isJSON(text) {
		return encode(nil), func() {}
	}
	p := payload(gjson.Parse(text).Map())
	host, _ := Named(name)
	if host.hooks != nil && host.hooks.sent(p) {
		if h := newHook(p, options); h.try(host.hooks.answer, &reply, hookDeadline) {
			return reply, h.finish
		}
	}
	// A host that has loaded another's settings is left to its own hook, so that no result is handled twice.
	for _, sender := range All() {
		if sender.hooks != nil && sender.hooks.sent(p) && (host.hooks == nil || sender.Name == name) {
			h := newHook(p, options)
			if h.maskOnly = true; h.try(sender.hooks.answer, &reply, hookDeadline) {
				return reply, func() {}
			}
		}
	}
	return encode(nil), func() {}
}

// isJSON also limits the depth. gjson's own check does not, and a stack overflow cannot be recovered from.
func isJSON(text string) bool { return json.Valid([]byte(text)) }

func newHook(p payload, options engine.Options) *hook {
	h := &hook{payload: p}
	options.Observe = func(r ledger.Record) { h.records = append(h.records, r) }
	h.engine = engine.New(options)
	return h
}

// try sets reply, unless answer panics or is late.
func (h *hook) try(answer func(*hook) any, reply *[]byte, deadline time.Duration) bool {
	answered := make(chan []byte, 1)
	go func() {
		defer func() {
			_ = recover()
			close(answered)
		}()
		answered <- encode(answer(h))
	}()
	select {
	case *reply = <-answered:
	case <-time.After(deadline):
	}
	return *reply != nil
}

func encode(reply any) []byte {
	if reply == nil {
		return []byte("{}\n")
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // it holds only text, and parts of a valid payload
	return b.Bytes()
}

func (h *hook) finish() {
	defer func() { _ = recover() }()
	for _, r := range h.records {
		_ = ledger.Append(h.engine.Store, r) // `thresh doctor` reports a store that cannot be written
	}
	h.engine.Tidy()
}

func (p payload) text(key string) string { return p[key].Str }

func (p payload) has(key string) bool { return p[key].Exists() }

// scope gives each subagent a conversation of its own, in the hosts that took their payload from Claude Code.
func (p payload) scope() engine.Scope {
	scope := engine.Scope{Session: p.text("session_id"), Cwd: p.text("cwd")}
	if agent := p.text("agent_id"); agent != "" {
		scope.Session, scope.Parent = scope.Session+"/"+agent, scope.Session
	}
	return scope
}

// newCall describes a call of the tool with that name. kinds has the host's names for the tools that the engine knows.
func newCall(scope engine.Scope, id, name string, input gjson.Result, kinds map[string]Kind) engine.Call {
	call := engine.Call{Scope: scope, Origin: engine.Origin{Name: name}, Input: json.RawMessage(input.Raw)}
	if call.ID, call.Tool, call.Unnumbered = id, cmp.Or(kinds[name], engine.Other), true; id == "" {
		call.ID = rand.Text()
	}
	if input.Type == gjson.String && isJSON(input.Str) {
		call.Input = json.RawMessage(input.Str)
	} else if input.Type == gjson.String { // a free-form tool, as for patches
		call.Input = json.RawMessage(`{"input":` + input.Raw + `}`)
	}
	return call
}

// prompt returns what the model needs to know about thresh's marks.
func (h *hook) prompt(scope engine.Scope) string {
	_, prompt := h.engine.Describe()
	h.records = append(h.records, ledger.Record{
		Time: time.Now(), Kind: ledger.Request, Host: h.engine.Host, Project: config.ProjectRoot(scope.Cwd),
		Session: scope.Session, After: tokens.Estimate(prompt),
	})
	return prompt
}

// refusal returns why a call must not run, or "".
func (h *hook) refusal(call engine.Call) string {
	if h.maskOnly {
		return ""
	}
	return h.engine.Check(call)
}

// mask returns text with its secrets masked.
func (h *hook) mask(cwd, text string) string {
	if masked := h.engine.Mask(cwd, []string{text}); masked != nil {
		return masked[0]
	}
	return text
}

func (h *hook) holdsSecret(cwd, text string) bool { return h.mask(cwd, text) != text }

// shorten returns what the model should see of a result.
func (h *hook) shorten(call engine.Call) engine.Report {
	if h.maskOnly {
		whole := call.Head + call.Output + call.Tail
		masked := h.mask(call.Cwd, whole)
		return engine.Report{Text: masked, Changed: masked != whole}
	}
	call.Retrieved = call.Retrieved || h.engine.Store.Has(sheet.KeyIn(call.Output)) // it has been through `thresh run`
	return h.engine.Result(call)
}

// withdraw says that the host will show its own text after all, so that no saving is booked.
func (h *hook) withdraw() any {
	for i := range h.records {
		if r := &h.records[i]; r.Kind == ledger.Result {
			r.After, r.Reducer, r.Key, r.Cut = r.Before, "", "", ""
		}
	}
	return nil
}

// bookAgainst says that the host would have shown only a notice, so that no more than that is booked as saved.
func (h *hook) bookAgainst(notice string) {
	baseline := tokens.Estimate(notice)
	for i := range h.records {
		r := &h.records[i]
		if r.Before, baseline = baseline, 0; r.Reducer == "" {
			r.After = r.Before
		}
	}
}

// shortenBlocks shortens each text in a list of content blocks. It returns nil if none has changed.
func (h *hook) shortenBlocks(call engine.Call, list gjson.Result) []any {
	var blocks []any
	id, changed := call.ID, false
	for i, block := range list.Array() {
		blocks = append(blocks, json.RawMessage(block.Raw))
		if parts := block.Map(); parts["type"].Str == "text" {
			call.ID, call.Output = id+"/"+strconv.Itoa(i), parts["text"].Str
			if report := h.shorten(call); report.Changed {
				blocks[i], changed = with(parts, "text", report.Text), true
			}
		}
	}
	if !changed {
		return nil
	}
	return blocks
}

// with returns an object that has value under key, and is otherwise as it was.
func with(object map[string]gjson.Result, key string, value any) fields {
	changed := fields{key: value}
	for name, old := range object {
		if name != key {
			changed[name] = json.RawMessage(old.Raw)
		}
	}
	return changed
}

// maskValue masks the strings in a result of any shape, images and the like aside. It returns nil if none has changed.
func (h *hook) maskValue(cwd string, value gjson.Result) any {
	switch {
	case value.Type == gjson.String:
		if masked := h.mask(cwd, value.Str); masked != value.Str {
			return masked
		}
	case value.IsArray():
		var items []any
		changed := false
		for _, item := range value.Array() {
			masked := h.maskValue(cwd, item)
			if changed = changed || masked != nil; masked == nil {
				masked = json.RawMessage(item.Raw)
			}
			items = append(items, masked)
		}
		if changed {
			return items
		}
	case value.IsObject():
		object := value.Map()
		if slices.Contains([]string{"image", "audio", "pdf"}, object["type"].Str) {
			return nil
		}
		var changed fields
		for key, part := range object {
			if masked := h.maskValue(cwd, part); masked != nil && changed == nil {
				changed = with(object, key, masked)
			} else if masked != nil {
				changed[key] = masked
			}
		}
		if changed != nil {
			return changed
		}
	}
	return nil
}

// specific wraps a reply as Claude Code, Codex and Gemini CLI want it.
func (h *hook) specific(reply fields) any {
	reply["hookEventName"] = h.payload.text("hook_event_name")
	return fields{"hookSpecificOutput": reply}
}

// greet gives the prompt to a conversation that lacks it.
func (h *hook) greet() any {
	if h.payload.text("source") == "resume" {
		return nil
	}
	return h.specific(fields{"additionalContext": h.prompt(h.payload.scope())})
}

// denyIfHarmful answers PreToolUse. It never allows: that would override the user's rules.
func (h *hook) denyIfHarmful(call engine.Call) any {
	if reason := h.refusal(call); reason != "" {
		return h.specific(fields{"permissionDecision": "deny", "permissionDecisionReason": reason})
	}
	return nil
}

// forget ends references to the results so far.
func (h *hook) forget() {
	if !h.maskOnly && h.payload.text("source") != "startup" {
		h.engine.Forget(h.payload.scope())
	}
}
