package engine

import (
	"math"
	"slices"
	"strings"
	"time"

	"thresh/internal/config"
	"thresh/internal/evict"
	"thresh/internal/ledger"
	"thresh/internal/provider"
	"thresh/internal/sheet"
	"thresh/internal/tokens"
)

// A Step announces a model request. docs/protocol.md describes the fields.
type Step struct {
	Scope
	Tokens     int     `json:"tokens"`
	Window     int     `json:"window"`
	Provider   string  `json:"provider"`
	Model      string  `json:"model"`
	IdleMs     float64 `json:"idleMs"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	// CacheSeconds is how long the provider's cache lasts, and API the protocol that the host speaks to it.
	CacheSeconds float64   `json:"cacheSeconds"`
	API          string    `json:"api"`
	Visible      []Visible `json:"visible"`
	Repair       bool      `json:"repair"`
	Replay       bool      `json:"replay"`
}

// Visible names a result that is in the context, and its text's sum.
type Visible struct {
	ID  string `json:"id"`
	Sum string `json:"sum"`
}

// A Replacement is new text for an old result.
type Replacement struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Step returns the changes to history that are due before a request. Mostly there are none.
func (e *Engine) Step(step Step) []Replacement {
	replacements := []Replacement{}
	c := e.conversation(step.Scope)
	if c == nil {
		return replacements
	}
	p := e.scoped(step.Scope)
	c.reconcile(step)
	situation := c.situation(step, p.Settings)
	behind, freedBefore := c.behind(), c.freed

	var changed []*entry
	if !situation.Frozen {
		batch := map[*entry]string{}
		if p.Settings.AutoEvict && !c.off && !step.Repair {
			candidates, items := c.items(behind)
			chosen, reason := evict.Plan(items, situation)
			for _, i := range chosen {
				batch[candidates[i]] = reason
			}
		}
		changed = e.replace(p, c, step.Session, batch)
	}
	if !step.Repair {
		evicted := c.freed - freedBefore
		c.record(event{Request: &request{Tokens: step.Tokens - evicted, Evicted: evicted, Window: step.Window, Frozen: situation.Frozen}})
		record := ledger.Record{
			Kind: ledger.Request, Session: step.Session, After: e.overhead(p), Context: step.Tokens - evicted,
			CacheRead: situation.CacheRead, CacheWrite: situation.CacheWrite,
		}
		if len(changed) > 0 {
			oldest := evict.Item{Carried: c.turn - 1 - changed[0].Turn, Behind: behind[slices.Index(c.entries, changed[0])]}
			record.Rewritten = max(0, situation.Forfeited(oldest)-evicted)
		}
		e.book(p, record)
	}
	if step.Replay {
		changed = slices.DeleteFunc(slices.Clone(c.entries), func(e *entry) bool { return e.Text == "" || e.Gone })
	}
	for _, e := range changed {
		replacements = append(replacements, Replacement{e.ID, e.Text})
	}
	return replacements
}

// reconcile takes the host's word on what is in the context.
func (c *conversation) reconcile(step Step) {
	if step.Visible == nil {
		return
	}
	sums := make(map[string]string, len(step.Visible))
	for _, v := range step.Visible {
		sums[v.ID] = v.Sum
	}
	var toggled []string
	for id, e := range c.byID {
		if sum := sums[id]; e.Gone == (sum == e.Sum || step.Replay && sum == e.firstSum) {
			toggled = append(toggled, id)
		}
	}
	if len(toggled) > 0 {
		c.record(event{Toggled: toggled})
	}
}

// TermsOf returns the terms of a request's model. The user's settings come first, then the host's word, then the table.
func TermsOf(step Step, settings config.Settings) provider.Terms {
	terms := provider.Model{Provider: step.Provider, Name: step.Model, API: step.API}.Terms()
	terms = terms.With(step.CacheRead, step.CacheWrite, time.Duration(step.CacheSeconds)*time.Second)
	return terms.With(settings.CacheRead, settings.CacheWrite, time.Duration(settings.CacheSeconds)*time.Second)
}

func (c *conversation) situation(step Step, settings config.Settings) evict.Situation {
	s := evict.Situation{Terms: TermsOf(step, settings), Tokens: step.Tokens, SinceBatch: math.MaxInt}
	if len(c.requests) > 0 {
		// The first request holds little but the system prompt and the tools.
		s.History = c.lastRequest().Tokens - c.requests[0].Tokens
	}
	if c.batchTurn > 0 {
		s.SinceBatch = c.turn - c.batchTurn
	}
	s.Cold = step.IdleMs > float64(s.CacheLife.Milliseconds())
	s.Limit = int(settings.PressureShare * float64(step.Window))
	if budget := settings.BudgetTokens; budget > 0 && (s.Limit == 0 || budget < s.Limit) {
		s.Limit = budget
	}
	return s
}

// behind returns, for each entry, the cached tokens from its start on.
func (c *conversation) behind() []int {
	behind := make([]int, len(c.entries))
	freed, results := 0, 0
	for i, e := range slices.Backward(c.entries) {
		if freed += e.freed; !e.Gone && e.Turn < c.turn {
			results += e.Tokens
		}
		// After the host has compacted, its totals say too little.
		if behind[i] = results; e.Turn > 0 {
			behind[i] = max(results, c.grown-e.At-freed)
		}
	}
	return behind
}

// replace evicts the batch and what the model has asked to evict, and makes whole each result
// that would be left referring to nothing. It returns the entries that changed, in order.
func (e *Engine) replace(p *profile, c *conversation, session string, batch map[*entry]string) []*entry {
	first := slices.IndexFunc(c.entries, func(en *entry) bool {
		return !en.Gone && (en.Queued || batch[en] != "" || c.dangles(en))
	})
	if first < 0 {
		return nil
	}
	// A result that cannot be made whole keeps what it refers to.
	texts := map[*entry]string{}
	for _, en := range slices.Backward(c.entries[first:]) {
		if en.Queued && batch[en] != keptWhole {
			batch[en] = "asked"
		}
		if en.Gone || batch[en] == "" && len(en.Targets) == 0 {
			continue
		}
		if text, err := e.stored(p, en); err == nil {
			texts[en] = text
			continue
		}
		for _, owner := range en.Targets {
			target, _ := c.target(owner)
			batch[target] = keptWhole
		}
	}

	var changed []*entry
	for _, en := range c.entries[first:] {
		text, ok := texts[en]
		reason := batch[en]
		var shown Shown
		switch {
		case !ok:
			continue
		case reason != "" && reason != keptWhole:
			shown = e.evicted(p, en, text)
		case len(en.Targets) > 0:
			// Also a result whose target stays, since the target may itself have been reshaped.
			shown, reason = e.reshaped(p, c, en, text), ledger.MadeWhole
		}
		if pointless := shown.Sum == en.Sum || shown.Evicted && shown.Tokens >= en.Tokens; shown.Text == "" || pointless && !c.dangles(en) {
			continue
		}
		e.book(p, ledger.Record{
			Kind: ledger.Replacement, Session: session, Before: en.Tokens, After: shown.Tokens,
			Tool: string(en.Tool), Label: en.Label, Reducer: reason, Key: en.Key,
		})
		c.record(event{ID: en.ID, Replaced: &shown})
		_ = p.store.PutShown(en.Key, "", strings.TrimSuffix(strings.TrimPrefix(shown.Text, en.Head), en.Tail))
		changed = append(changed, en)
	}
	return changed
}

const keptWhole = "kept"

func (c *conversation) dangles(e *entry) bool {
	return slices.ContainsFunc(e.Targets, func(owner string) bool {
		_, intact := c.target(owner)
		return !intact
	})
}

// stored returns an entry's text. One that already has a stub may be huge, and is only checked.
func (e *Engine) stored(p *profile, en *entry) (string, error) {
	if en.Stub == "" {
		return p.store.Get(en.Key)
	}
	file, err := p.store.Open(en.Key)
	if err == nil {
		_ = file.Close()
	}
	return "", err
}

// evicted returns an entry as a stub.
func (e *Engine) evicted(p *profile, en *entry, text string) Shown {
	stub := en.Stub
	if stub == "" {
		s := e.shaper(p, en.origin())
		s.label, s.hint.Prints = en.Label, en.Prints
		page := sheet.New(text)
		s.reduce(page)
		stub = s.stub(s.describe(text, page, en.Key, en.Lines), evict.Evicted)
	}
	wrapped := en.wrap(stub)
	return Shown{Key: en.Key, Sum: sum(wrapped), Tokens: tokens.Estimate(stub), Shortened: true, Thinned: en.Thinned, Marks: en.Marks, Evicted: true, Text: wrapped}
}
