package serve

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"thresh/internal/engine"
	"thresh/internal/host"
)

// attemptParams is a call that has not run yet, with the host's own data about it.
type attemptParams struct {
	engine.Attempt
	Details json.RawMessage `json:"details"`
}

func definitionsMethod(e *engine.Engine, h host.Host) method {
	return typed(func(offer engine.Offer) (any, error) {
		offer.Known = h.Tools
		return e.Abridge(offer), nil
	})
}

func handOverMethod(e *engine.Engine, h host.Host) method {
	return typed(func(p attemptParams) (any, error) {
		if p.PageBytes == 0 && h.PageBytes != nil {
			p.PageBytes = h.PageBytes(gjson.ParseBytes(p.Details))
		}
		answer, known := e.HandOver(p.Attempt)
		if answer == "" {
			return object{"known": known}, nil
		}
		return object{"known": known, "deny": answer}, nil
	})
}

func usageMethod(e *engine.Engine, h host.Host) method {
	return typed(func(usage engine.Usage) (any, error) {
		e.BookUsage(usage, h.Usage)
		return object{}, nil
	})
}
