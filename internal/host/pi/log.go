package pi

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"thresh/internal/call"
	"thresh/internal/ledger"
	"thresh/internal/transcript"
)

func logFormat() *transcript.Format {
	return &transcript.Format{
		Folders: func(home string) []string { return []string{filepath.Join(folder(home), "sessions")} },
		Begins: func(record gjson.Result) bool {
			return record.Get("type").Str == "session" && record.Get("timestamp").Exists()
		},
		Reader: func(t *transcript.Transcript) func(gjson.Result) { return (&logReader{Transcript: t}).read },
	}
}

// usageFormat reads the usage in a message, and the prices in a model's cost.
func usageFormat() ledger.UsageFormat {
	return ledger.UsageFormat{
		Input: "input", Cached: "cacheRead", Written: "cacheWrite", Output: "output", Reasoning: "reasoning",
		Dollars:    "cost.total",
		InputPrice: "input", CachedPrice: "cacheRead", WrittenPrice: "cacheWrite", OutputPrice: "output",
	}
}

type logReader struct {
	*transcript.Transcript
	leaf string // It is the id of the last record.
}

func (l *logReader) read(record gjson.Result) {
	l.Now = record.Get("timestamp").Time()
	kind := record.Get("type").Str
	if kind == "session" {
		l.Cwd = record.Get("cwd").Str
		if record.Get("parentSession").Str != "" {
			l.Forked = l.Now
		}
		return
	}
	// A log is a tree. On a new branch, what the old one showed is out of view.
	if kind == "compaction" || record.Get("parentId").Str != l.leaf {
		l.Compact()
	}
	l.leaf = record.Get("id").Str
	l.readMessage(record.Get("message").Map())
}

func (l *logReader) readMessage(message map[string]gjson.Result) {
	text := transcript.TextOf(message["content"])
	switch message["role"].Str {
	case "user":
		l.Say(text)
	case "assistant":
		l.Provider, l.Model = message["provider"].Str, message["model"].Str
		l.Counted(usageFormat(), message["usage"])
		l.Say(text)
		for _, block := range message["content"].Get(`#(type=="toolCall")#`).Array() {
			l.Ask(block.Get("id").Str, block.Get("name").Str, block.Get("arguments").Raw)
		}
	case "toolResult":
		l.Answer(message["toolCallId"].Str, text, call.Outcome{IsError: new(message["isError"].Bool())})
	}
}
