package report

import (
	"fmt"

	"thresh/internal/ledger"
)

// billHeadline says what share of a bill was saved. Its verbs are for a saving and for a loss.
func (p *Page) billHeadline(b ledger.Bill, saved, added string) {
	text := fmt.Sprintf("thresh %s an estimated %.1f%% of the whole bill", saved, b.SavedPercent)
	if b.SavedPercent < 0 {
		text = fmt.Sprintf("thresh %s an estimated %.1f%% to the whole bill", added, -b.SavedPercent)
	}
	p.words(bold, text+", over "+count(b.Requests, "request")+".")
}

// providerCounts shows the part of a bill that is no estimate.
func (p *Page) providerCounts(b ledger.Bill) {
	t := table{heading: []string{"Counted by the provider", "tokens", "of the bill"}}
	add := func(name string, tokens int, cost float64) {
		if tokens > 0 {
			t.add(int(cost), name, number(tokens), Percent(cost, b.Cost))
		}
	}
	add("Input, from the cache", b.Tokens.Cached, b.Costs.Cached)
	add("Input, written to the cache", b.Tokens.Written, b.Costs.Written)
	add("Input, not cached", b.Tokens.Uncached, b.Costs.Uncached)
	add("Output, reasoning", b.Tokens.Reasoning, b.Costs.Reasoning)
	add("Output, text and calls", b.Tokens.Answer, b.Costs.Answer)
	p.table(t)
	p.paragraph(plain, fmt.Sprintf("The cache's hit rate was %.1f%% of input tokens.", b.CacheHitRate)+dollars(b))
}

func dollars(b ledger.Bill) string {
	d := b.Dollars
	if d.Requests == 0 {
		return ""
	}
	which := "the bill was"
	if d.Requests < b.Requests {
		which = "known for " + count(d.Requests, "request") + ", those cost"
	}
	return fmt.Sprintf(" At the host's prices, %s $%.2f. Without thresh that would be an estimated $%.2f.",
		which, d.Paid, d.Paid+d.Saved)
}

// billContents shows what a bill was spent on.
func (p *Page) billContents(b ledger.Bill) {
	t := table{heading: []string{"Where the bill goes (estimated)", "share"}}
	add := func(name string, cost float64) {
		if cost > 0 {
			t.add(int(cost), name, Percent(cost, b.Cost))
		}
	}
	add("Tool definitions", b.Input.Definitions)
	add("Tool results", b.Input.Results)
	add("All other input", b.Input.Rest)
	add("The model's output", b.Costs.Output())
	p.table(t)
}

// caused shows the calls that the agent made because of thresh.
func (p *Page) caused(g ledger.Gain) {
	t := table{heading: []string{"Calls that thresh caused", "calls"}}
	t.add(0, "Retrievals", number(g.Caused.Retrievals))
	t.add(0, "Refusals", number(g.Caused.Refusals))
	t.add(0, "Definitions handed over", number(g.Caused.HandOvers))
	t.add(0, "Went back by other means (at most)", number(g.Caused.WentBack))
	p.table(t)
	if b := g.Bill; b != nil && b.GoingBack > 0 {
		p.paragraph(plain, "Going back took "+Percent(b.GoingBack, b.Cost)+" of the bill. The saving above does not "+
			"count that against thresh, since the agent might have gone back anyway.")
	}
}

// unused shows the costliest definitions that were never called.
func (p *Page) unused(families []ledger.Unused) {
	const mostFamilies = 5
	t := table{heading: []string{"Never called", "tokens sent", "a request", "if whole", "host"}, words: []int{4}}
	for _, f := range families[:min(len(families), mostFamilies)] {
		t.add(0, f.Name, number(f.Tokens), number(f.Sent), number(f.Whole), f.Host)
	}
	p.table(t)
}
