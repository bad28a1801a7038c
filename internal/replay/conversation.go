package replay

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"thresh/internal/engine"
	"thresh/internal/ledger"
	"thresh/internal/provider"
	"thresh/internal/store"
	"thresh/internal/transcript"
)

// Where a log does not tell, a host is taken to be like dsh.
const (
	usualPreamble = 7500 // tokens of system prompt and tool schemas
	usualWindow   = 1_000_000
)

// A conversation keeps two contexts in step: the one that was logged, and the one with thresh.
type conversation struct {
	*log
	outcome
	options Options
	engine  *engine.Engine
	tally   *ledger.Tally

	entries       []entry
	at            map[string]int // the index of each result
	without, with prompt
	started       bool // the preamble is in the contexts
	preamble      int  // its size with thresh
	logged        int  // the size of the last request, by the log
	lastRequest   time.Time
	results       int
}

// An entry is a piece of the context with thresh.
type entry struct {
	text     string
	original string // of a result
	tokens   int
}

// A prompt is a context's size, and how much of its start the provider has cached.
type prompt struct{ size, cached int }

func (p *prompt) send(prices provider.Terms) (cost float64) {
	cost = prices.CacheRead*float64(p.cached) + prices.CacheWrite*float64(p.size-p.cached)
	p.cached = p.size
	return cost
}

func newConversation(l *log, s store.Store, options Options) *conversation {
	c := &conversation{log: l, options: options, tally: ledger.NewTally(time.Time{}), at: map[string]int{}}
	c.kinds, c.commands = map[string]*Output{}, map[string]*Output{}
	c.engine = engine.New(engine.Options{
		Dirs: options.Dirs, Store: s, Program: func() string { return "thresh" },
		Observe: func(r ledger.Record) {
			if c.counts() {
				c.tally.Add(r)
			}
		},
	})
	c.engine.Configure(map[string]any{"fsync": false})
	return c
}

func (c *conversation) counts() bool {
	return c.Now.IsZero() || !c.Now.Before(c.Forked) && !c.Now.Before(c.options.Since)
}

func (c *conversation) scope() engine.Scope { return engine.Scope{Session: "replay", Cwd: c.Cwd} }

func (c *conversation) apply(e transcript.Event) {
	c.engine.Tools = c.host.Evicts
	switch e.Kind {
	case transcript.Message:
		c.addToBoth(e.Text, c.options.Count(e.Text))
	case transcript.Request:
		c.request(e.Size)
	case transcript.Result:
		c.result(e.Call)
	case transcript.Compaction:
		c.forget()
	}
}

func (c *conversation) addToBoth(text string, tokens int) {
	c.without.size += tokens
	c.add(entry{text: text, tokens: tokens})
}

func (c *conversation) add(e entry) {
	c.entries = append(c.entries, e)
	c.with.size += e.tokens
}

// forget starts afresh when the host has dropped history. Whatever it kept, no saving on that is claimed.
func (c *conversation) forget() {
	c.engine.Forget(c.scope())
	c.entries, c.without, c.with, c.started, c.logged = nil, prompt{}, prompt{}, false, 0
	clear(c.at)
}

func (c *conversation) request(logged int) {
	if logged > 0 {
		if float64(logged) < ledger.Compacted*float64(c.logged) {
			c.forget()
		}
		c.logged = logged
	}
	if !c.started {
		c.start(logged)
	}
	// The log's own count also has what cannot be replayed: the preamble, reasoning, images.
	if unseen := logged - c.without.size; unseen > 0 {
		c.addToBoth("", unseen)
	}

	var idle time.Duration
	if !c.lastRequest.IsZero() {
		idle = c.Now.Sub(c.lastRequest)
	}
	if c.lastRequest = c.Now; idle > c.prices().CacheLife {
		c.without.cached, c.with.cached = 0, 0
	}
	if c.host.Evicts {
		c.step(idle)
	}
	c.send(true)
}

// start puts the host's preamble and thresh's in front of the context.
func (c *conversation) start(logged int) {
	tools, text := c.engine.Describe()
	if len(tools) > 0 {
		schemas, _ := json.Marshal(tools)
		text += string(schemas)
	}
	ours, theirs := c.options.Count(text), max(0, logged-c.without.size)
	if logged == 0 {
		theirs = usualPreamble
	}
	c.preamble = ours + theirs
	c.without.size, c.with.size, c.started = c.without.size+theirs, c.with.size+c.preamble, true
}

func (c *conversation) prices() provider.Terms {
	if c.options.Prices != nil {
		return *c.options.Prices
	}
	return engine.TermsOf(engine.Step{Provider: c.Provider, Model: c.Model}, c.engine.Config(c.Cwd).Settings)
}

func (c *conversation) step(idle time.Duration) {
	prices := c.prices()
	first := len(c.entries)
	for _, r := range c.engine.Step(engine.Step{
		Scope: c.scope(), Tokens: c.with.size, Window: cmp.Or(c.Window, usualWindow), Provider: c.Provider, Model: c.Model,
		IdleMs: float64(idle.Milliseconds()), CacheRead: prices.CacheRead, CacheWrite: prices.CacheWrite,
	}) {
		e, tokens := &c.entries[c.at[r.ID]], c.options.Count(r.Text)
		c.with.size += tokens - e.tokens
		e.text, e.tokens, first = r.Text, tokens, min(first, c.at[r.ID])
	}
	if first < len(c.entries) {
		unchanged := c.preamble
		for _, e := range c.entries[:first] {
			unchanged += e.tokens
		}
		c.with.cached = min(c.with.cached, unchanged)
	}
}

// send counts a request with thresh and, if it was logged, the same without.
func (c *conversation) send(logged bool) {
	prices := c.prices()
	f := Figures{Prompts: Pair{With: float64(c.with.size)}, Cost: Pair{With: c.with.send(prices)}}
	if logged {
		f.Requests, f.Prompts.Without, f.Cost.Without = 1, float64(c.without.size), c.without.send(prices)
	}
	if c.counts() {
		c.Figures.add(f)
		c.Peak = Pair{max(c.Peak.Without, f.Prompts.Without), max(c.Peak.With, f.Prompts.With)}
	}
}

func (c *conversation) result(call engine.Call) {
	if call.Tool == engine.Edit {
		if missed := c.reread(quotedLines(call)); c.counts() {
			c.Edits++
			c.EditsMissed += missed
		}
	}
	arguments := strings.TrimSuffix(call.ArgumentText(), "\n")
	c.addToBoth(arguments, c.options.Count(arguments))

	c.results++
	call.Scope, call.ID = c.scope(), strconv.Itoa(c.results)
	report, original := c.engine.Result(call), call.Whole()
	before := c.options.Count(original)
	after := before
	if report.Text != original {
		after = c.options.Count(report.Text)
	}
	c.at[call.ID] = len(c.entries)
	c.without.size += before
	c.add(entry{report.Text, original, after})
	if c.counts() {
		c.classify(call, report.Stages, Pair{float64(before), float64(after)})
	}
}

// reread charges for an edit that quotes lines which thresh took out of view: the agent
// would have had to get their results back, in one more request. It returns 1 if so.
func (c *conversation) reread(quoted []string) (missed int) {
	for _, line := range quoted {
		if c.newest(func(e entry) bool { return strings.Contains(e.text, line) }) != nil {
			continue
		}
		if e := c.newest(func(e entry) bool { return strings.Contains(e.original, line) }); e != nil {
			c.add(entry{text: e.original, tokens: c.options.Count(e.original)})
			missed = 1
		}
	}
	if missed > 0 {
		c.send(false)
	}
	return missed
}

func (c *conversation) newest(match func(entry) bool) *entry {
	for i, e := range slices.Backward(c.entries) {
		if match(e) {
			return &c.entries[i]
		}
	}
	return nil
}

func (c *conversation) finish() outcome {
	c.Name, c.reducers = c.host.Name, c.tally.Gain().Reducers
	if c.Requests > 0 {
		c.Conversations = 1
	}
	if c.Cost.With > dearer*c.Cost.Without {
		c.Dearer = 1
	}
	return c.outcome
}
