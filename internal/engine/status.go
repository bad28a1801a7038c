package engine

import (
	"cmp"
	"fmt"

	"thresh/internal/search"
	"thresh/internal/sheet"
)

// A Status is one conversation's figures, for people. All are estimated tokens.
type Status struct {
	On      bool           `json:"on"`
	Text    string         `json:"text"`
	Before  int            `json:"before"`
	After   int            `json:"after"`
	Net     int            `json:"net"`
	Tokens  int            `json:"tokens"`
	Window  int            `json:"window"`
	Steps   []request      `json:"steps"`
	Results []ResultStatus `json:"results"`
}

// A ResultStatus is one result that was shortened or evicted.
type ResultStatus struct {
	ID      string `json:"id"`
	Key     string `json:"key"`
	Label   string `json:"label"`
	Before  int    `json:"before"`
	After   int    `json:"after"`
	Evicted bool   `json:"evicted"`
}

// Status returns a conversation's figures, having first switched shortening on or off unless on is nil.
func (e *Engine) Status(scope Scope, on *bool) Status {
	c := cmp.Or(e.conversation(scope), &conversation{})
	if on != nil && scope.Session != "" {
		c.learn(fact{Off: new(!*on)})
	}
	last := c.lastRequest()
	s := Status{On: !c.off, Tokens: last.Tokens, Window: last.Window, Steps: append([]request{}, c.requests...), Results: []ResultStatus{}}
	evicted := 0
	for _, en := range c.entries {
		s.Before, s.After = s.Before+en.Before, s.After+en.Tokens
		if en.Short {
			s.Results = append(s.Results, ResultStatus{en.ID, en.Key, en.Label, en.Before, en.Tokens, en.Evicted || en.Stub != ""})
		}
		if en.Evicted || en.Stub != "" {
			evicted++
		}
	}
	if s.Net = s.Before - s.After; len(c.requests) > 0 {
		s.Net -= e.overhead(e.profile(scope.Cwd))
	}
	state := "on"
	if c.off {
		state = "off (secrets are still masked)"
	}
	s.Text = fmt.Sprintf("thresh is %s. Of %s, %d shortened and %d evicted. Net saving: about %d tokens (an estimate).",
		state, sheet.Count(len(c.entries), "result"), len(s.Results)-evicted, evicted, s.Net)
	return s
}

// Show returns, for a person, a page of a stored text and what the model saw in its place.
func (e *Engine) Show(key string, request search.Request, page int) (found search.Page, shown string, err error) {
	found, err = request.Page(max(1, page), 2*pageBytes, StoredText(e.Store, key, ""))
	shown, _ = e.Store.Shown(key) // there is none for a result that passed as it was
	return found, shown, err
}
