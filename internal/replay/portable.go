package replay

import (
	"strings"

	"github.com/tidwall/gjson"

	"thresh/internal/call"
	"thresh/internal/engine"
)

// portable is the format of the savings benchmark, which docs/gain.md describes.
// Whatever recorded such a transcript, it is replayed as dsh would show it.
func portable() format {
	return format{
		host: "transcript", evicts: true,
		begins: func(r gjson.Result) bool { return r.Get("type").Str == "meta" },
		reader: func(t *transcript) func(gjson.Result) { return t.portableRecord },
	}
}

func (t *transcript) portableRecord(r gjson.Result) {
	switch r.Get("type").Str {
	case "assistant":
		t.request(0)
		fallthrough
	case "user":
		t.say(r.Get("text").Str)
	case "tool":
		call := engine.Call{
			Origin: engine.Origin{Tool: call.Kind(r.Get("tool").Str), Name: r.Get("name").Str, Command: r.Get("command").Str, Path: r.Get("path").Str},
			Input:  []byte(r.Get("input").Raw), Output: r.Get("output").Str,
		}
		if exit := r.Get("exit"); exit.Type == gjson.Number {
			call.Exit = new(int(exit.Int()))
		}
		if call.Tool == engine.Read {
			call.Output = renumber(call.Output)
		}
		t.result(call)
	}
}

// renumber writes line numbers as dsh does, so that dropping another host's padding is no saving.
func renumber(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		unpadded := strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(unpadded, "0123456789")
		for _, separator := range []string{"\t", "→"} {
			if body, found := strings.CutPrefix(rest, separator); found && len(rest) < len(unpadded) {
				out.WriteString(unpadded[:len(unpadded)-len(rest)] + ": ")
				line = body
			}
		}
		out.WriteString(line)
	}
	return out.String()
}
