package ledger

import "math"

// A Bill is what the provider counted for some requests, and what that cost.
// Costs are in tokens of plain input, since few hosts know a price in money.
type Bill struct {
	Requests int `json:"requests"`

	// These come from the provider's counts.
	Tokens       ByPrice[int]     `json:"tokens"`
	Costs        ByPrice[float64] `json:"costs"`
	Cost         float64          `json:"cost"`
	CacheHitRate float64          `json:"cacheHitPercent"`

	// These are estimates.
	Input        ByContent `json:"inputCosts"`
	Saved        float64   `json:"saved"`
	SavedPercent float64   `json:"savedPercent"` // Of what the bill would have been without thresh.
	// GoingBack is the cost of the requests that only brought what the agent went back for. Saved does not count
	// it against thresh, since the agent might have gone back anyway.
	GoingBack float64 `json:"goingBack"`

	Dollars Dollars `json:"dollars"`
}

// ByPrice splits tokens, or their cost, as a provider does. The five add up to the whole.
type ByPrice[N int | float64] struct {
	Uncached  N `json:"uncached"`
	Cached    N `json:"cached"`
	Written   N `json:"written"`
	Answer    N `json:"answer"` // Output other than reasoning.
	Reasoning N `json:"reasoning"`
}

func (b *ByPrice[N]) add(more ByPrice[N]) {
	b.Uncached += more.Uncached
	b.Cached += more.Cached
	b.Written += more.Written
	b.Answer += more.Answer
	b.Reasoning += more.Reasoning
}

// Input returns the sum of the three kinds of input.
func (b ByPrice[N]) Input() N { return b.Uncached + b.Cached + b.Written }

// Output returns the sum of the two kinds of output.
func (b ByPrice[N]) Output() N { return b.Answer + b.Reasoning }

// ByContent splits the cost of input by what it held.
type ByContent struct {
	Definitions float64 `json:"definitions"`
	Results     float64 `json:"results"`
	Rest        float64 `json:"rest"` // The system prompt, the messages and the calls' arguments.
}

// Dollars sums the requests for which the host knew a price.
type Dollars struct {
	Requests int     `json:"requests"`
	Paid     float64 `json:"paid"`
	Saved    float64 `json:"saved"` // This is an estimate.
}

// Shares are the estimated tokens of the parts of a request that thresh can see.
type Shares struct {
	Definitions int
	Results     int
	NewResults  int // Those of the results that came since the request before.
}

// Add sums two bills.
func (b *Bill) Add(more Bill) {
	b.Requests += more.Requests
	b.Tokens.add(more.Tokens)
	b.Costs.add(more.Costs)
	b.Cost += more.Cost
	b.Input.Definitions += more.Input.Definitions
	b.Input.Results += more.Input.Results
	b.Input.Rest += more.Input.Rest
	b.Saved += more.Saved
	b.GoingBack += more.GoingBack
	b.Dollars.Requests += more.Dollars.Requests
	b.Dollars.Paid += more.Dollars.Paid
	b.Dollars.Saved += more.Dollars.Saved

	b.CacheHitRate = percent(float64(b.Tokens.Cached), float64(b.Tokens.Input()))
	b.SavedPercent = percent(b.Saved, b.Cost+b.Saved)
	// Only money can weigh a dear model's tokens against a cheap one's.
	if b.Dollars.Requests == b.Requests {
		b.SavedPercent = percent(b.Dollars.Saved, b.Dollars.Paid+b.Dollars.Saved)
	}
}

// percent rounds to two places.
func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return math.Round(100*100*part/whole) / 100
}

// BillOf returns the bill for one record of usage, with no saving.
func BillOf(usage Record, shares Shares) Bill {
	b := Bill{Requests: 1, Tokens: ByPrice[int]{
		Uncached: usage.Uncached, Cached: usage.Cached, Written: usage.Written,
		Answer: usage.Output - usage.Reasoning, Reasoning: usage.Reasoning,
	}}
	b.Costs = ByPrice[float64]{
		Uncached:  float64(b.Tokens.Uncached),
		Cached:    usage.CacheRead * float64(b.Tokens.Cached),
		Written:   usage.CacheWrite * float64(b.Tokens.Written),
		Answer:    usage.OutputPrice * float64(b.Tokens.Answer),
		Reasoning: usage.OutputPrice * float64(b.Tokens.Reasoning),
	}
	b.Cost = b.Costs.Input() + b.Costs.Output()

	// The cache holds the start of a prompt. The definitions come first, and the new results last.
	prompt := usage.Prompt()
	definitions := min(shares.Definitions, prompt)
	newResults := min(shares.NewResults, prompt-definitions)
	b.Input.Definitions = usage.costOfStart(definitions, usage.Cached)
	beforeNewResults := usage.costOfStart(prompt-newResults, usage.Cached)
	b.Input.Results = b.Costs.Input() - beforeNewResults
	if history := prompt - newResults - definitions; history > 0 {
		oldResults := max(0, min(shares.Results-shares.NewResults, history))
		b.Input.Results += (beforeNewResults - b.Input.Definitions) * float64(oldResults) / float64(history)
	}
	b.Input.Rest = b.Costs.Input() - b.Input.Definitions - b.Input.Results

	if usage.Dollars > 0 {
		b.Dollars = Dollars{Requests: 1, Paid: usage.Dollars}
	}
	return b
}

// costOfStart prices the first size tokens of a prompt whose first cached tokens are in the cache.
// The others cost what this request's own did, on average.
func (r Record) costOfStart(size, cached int) float64 {
	if fresh := r.Uncached + r.Written; fresh > 0 {
		r.CacheWrite = (float64(r.Uncached) + r.CacheWrite*float64(r.Written)) / float64(fresh)
	}
	return inputCost(r, size, cached)
}

// A meter sets one conversation's usage beside what it would have been without thresh.
type meter struct {
	plan *plan // The request that awaits its usage.

	lastPrompt, lastWithout int
	lastAnswer              int     // The last request's output, less its reasoning.
	lastOutputCost          float64 // The cost of all of that output.
	asked                   int     // The tokens in the history of the calls that only thresh answered.
}

// bill returns the bill for a record of usage, with what thresh saved on it.
func (m *meter) bill(usage Record) Bill {
	if usage.Aside || m.plan == nil {
		return BillOf(usage, Shares{})
	}
	p := *m.plan
	b := BillOf(usage, p.Shares)
	if p.afresh {
		*m = meter{}
	}
	if p.extra {
		// Without thresh, the request before would have given this one's output in place of its own.
		b.Saved = -b.Costs.Input() - m.lastOutputCost
		m.asked += m.lastAnswer
	} else {
		without := max(0, usage.Prompt()+p.spared-m.asked)
		b.Saved = usage.costOfStart(without, m.cachedWithout(usage, without, p.lost)) - b.Costs.Input()
		m.lastWithout = without
	}
	if p.goingBack {
		b.GoingBack = b.Costs.Input() + m.lastOutputCost
	}
	if b.Cost > 0 {
		b.Dollars.Saved = b.Dollars.Paid * b.Saved / b.Cost
	}
	m.plan, m.lastPrompt, m.lastAnswer, m.lastOutputCost = nil, usage.Prompt(), b.Tokens.Answer, b.Costs.Output()
	return b
}

// cachedWithout estimates how much of a prompt of size tokens the provider would have found in its cache.
// It takes the cache to have worked as well or as badly as it really did, but for what thresh itself forfeited.
func (m *meter) cachedWithout(usage Record, size, lost int) int {
	if m.lastWithout == 0 {
		// A conversation's first request finds only what other conversations have left.
		return size * usage.Cached / max(1, usage.Prompt())
	}
	expected := m.lastPrompt - lost
	if usage.Cached < expected {
		return m.lastWithout * usage.Cached / expected
	}
	// Some providers also cache their own answer.
	return m.lastWithout + max(0, usage.Cached-m.lastPrompt)
}
