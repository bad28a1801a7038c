package serve

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"thresh/internal/call"
	"thresh/internal/engine"
	"thresh/internal/host"
	"thresh/internal/host/known"
)

// callParams is a call as a plugin sends it. With `tool`, the plugin has decoded it already.
// Without, it is in the words of the host that `--host` names.
type callParams struct {
	call.Call
	call.Outcome
	// Nested takes the place of the call's own, because these calls need decoding too.
	Nested []call.Call `json:"nested"`
}

// asked returns the call before it has run.
func (p callParams) asked(h host.Host) call.Call {
	c := p.Call
	if c.Tool == "" {
		h.DecodeCall(&c)
	}
	return c
}

// answered returns the call with its result.
func (p callParams) answered(h host.Host) call.Call {
	c := p.asked(h)
	if p.Tool == "" {
		h.DecodeResult(&c, p.Outcome)
	}
	c.Instructs = p.Instructs || known.Instructs(c.Name)
	for _, nested := range p.Nested {
		nested.Scope = c.Scope
		c.Nested = append(c.Nested, callParams{Call: nested}.asked(h).Origin)
	}
	return c
}

// stepParams is a step, with the host's own data about the request.
// Its member cost has the model's prices, if the host knows them.
type stepParams struct {
	engine.Step
	Details json.RawMessage `json:"details"`
}

func (p stepParams) step(h host.Host) engine.Step {
	details := gjson.ParseBytes(p.Details)
	read, write, _ := h.Usage.Prices(details.Get("cost"))
	p.CacheRead, p.CacheWrite = cmp.Or(p.CacheRead, read), cmp.Or(p.CacheWrite, write)
	if h.ReadStep != nil {
		h.ReadStep(&p.Step, details)
	}
	return p.Step
}

// toolParams is a call of one of thresh's tools, with the host's own data about it.
type toolParams struct {
	engine.ToolCall
	Details json.RawMessage `json:"details"`
}

func (p toolParams) toolCall(h host.Host) engine.ToolCall {
	if p.PageBytes == 0 && h.PageBytes != nil {
		p.PageBytes = h.PageBytes(gjson.ParseBytes(p.Details))
	}
	return p.ToolCall
}
