package evict

import (
	"cmp"
	"slices"

	"thresh/internal/provider"
)

// A Need says how likely a result is to be used again.
type Need int

// The needs, in the order in which results go.
const (
	Superseded Need = iota // a later result says the same, more freshly
	Stale                  // long unused
	Idle                   // not used just now; goes only under pressure or with a cold cache
	InUse                  // a file being worked on; goes only to avoid the host's lossy summary
	Pinned                 // never goes
)

// An Item is a result in the context.
type Item struct {
	Need    Need
	Tokens  int   // what evicting it frees
	Carried int   // requests that have carried it
	Behind  int   // tokens from its start to the end of the cached prefix
	Targets []int // the items that it refers to, all earlier
}

// A Situation is the coming request.
type Situation struct {
	provider.Terms
	Tokens int
	Limit  int  // the size at which there is pressure; 0 for none
	Cold   bool // the cache has expired
}

const (
	// Pressure is relieved down to this share of the limit, so that it does not soon return.
	relief = 0.65
	// A batch that frees less is not worth a change to history.
	minBatchTokens = 4000
	// A rewrite costs more than its price: later results can no longer refer to what went, and some of it is asked for again.
	rewriteMarkup = 1.4
	// When rewriting is free, an idle result goes too if so many requests have carried it.
	coldAge = 8
)

// Plan returns the items to evict before the coming request, and why.
func Plan(items []Item, s Situation) (batch []int, reason string) {
	if s.Frozen {
		return nil, ""
	}
	if s.Limit > 0 && s.Tokens >= s.Limit {
		if batch = relieve(items, s); batch != nil {
			return batch, "pressure"
		}
	}
	spare := removable(items, func(item Item) bool {
		return item.Need <= Stale || s.Cold && item.Need == Idle && item.Carried >= coldAge
	})
	if !s.Cold {
		return payback(items, spare, s), "payback"
	} else if freed(items, spare) < minBatchTokens/4 {
		return nil, ""
	}
	return spare, "cold cache"
}

// removable lists the items that may go, and that no item which stays refers to.
func removable(items []Item, mayGo func(Item) bool) []int {
	needed := make([]bool, len(items))
	var spare []int
	for i, item := range slices.Backward(items) {
		if mayGo(item) && !needed[i] {
			spare = append(spare, i)
			continue
		}
		for _, target := range item.Targets {
			needed[target] = true
		}
	}
	slices.Reverse(spare)
	return spare
}

func freed(items []Item, batch []int) (tokens int) {
	for _, i := range batch {
		tokens += items[i].Tokens
	}
	return tokens
}

// payback is the rent-or-buy rule: evict from some item on, once carrying those items has cost
// as much as rewriting the cache behind them would. Of such starts it takes the one that gains most.
func payback(items []Item, spare []int, s Situation) []int {
	var batch []int
	best, spent, tokens := 0.0, 0.0, 0
	for n, i := range slices.Backward(spare) {
		tokens += items[i].Tokens
		spent += float64(items[i].Tokens*items[i].Carried) * s.CacheRead
		rewrite := float64(items[i].Behind-tokens) * (s.CacheWrite - s.CacheRead) * rewriteMarkup
		if gain := spent - rewrite; gain >= best && tokens >= minBatchTokens {
			batch, best = spare[n:], gain
		}
	}
	return batch
}

// relieve frees enough to get well under the limit, from the least needed and the oldest on.
// Results that refer to one that goes are then made whole, so it counts as freeing only half.
func relieve(items []Item, s Situation) []int {
	referred := make([]bool, len(items))
	var order []int
	for i, item := range items {
		for _, target := range item.Targets {
			referred[target] = true
		}
		if item.Need < Pinned {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(items[a].Need, items[b].Need) })
	var batch []int
	tokens := s.Tokens
	for _, i := range order {
		goal := relief
		if items[i].Need == InUse {
			goal = (1 + relief) / 2
		}
		if items[i].Need > Stale && float64(tokens) <= goal*float64(s.Limit) {
			break
		}
		if batch, tokens = append(batch, i), tokens-items[i].Tokens; referred[i] {
			tokens += items[i].Tokens / 2
		}
	}
	// Too little to matter would only cost the cache, request after request.
	if float64(s.Tokens-tokens) < min(minBatchTokens, 0.05*float64(s.Limit)) {
		return nil
	}
	slices.Sort(batch)
	return batch
}
