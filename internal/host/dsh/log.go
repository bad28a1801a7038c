package dsh

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"thresh/internal/call"
	"thresh/internal/ledger"
	"thresh/internal/transcript"
)

func logFormat() *transcript.Format {
	return &transcript.Format{
		Folders: func(home string) []string { return []string{filepath.Join(folder(home), "sessions")} },
		Begins: func(record gjson.Result) bool {
			return record.Get("type").Str == "session" && record.Get("createdAt").Exists()
		},
		Reader: func(t *transcript.Transcript) func(gjson.Result) { return (&logReader{Transcript: t}).read },
	}
}

// usageFormat reads the usage of an answer, as an event has it. dsh knows no prices.
func usageFormat() ledger.UsageFormat {
	return ledger.UsageFormat{
		Input: "inputTokens", Cached: "cacheReadTokens", Written: "cacheWriteTokens",
		Output: "outputTokens", Reasoning: "reasoningTokens",
	}
}

type logReader struct {
	*transcript.Transcript
}

func (l *logReader) read(record gjson.Result) {
	kind := record.Get("type").Str
	// Chunks are most of a log, and the message after them repeats them whole.
	if strings.Contains(kind, "chunk") {
		return
	}
	if at := record.Get("time"); at.Exists() {
		l.Now = time.UnixMilli(at.Int())
	}
	if record.Get("surfaceOp.op").Str == "replace" {
		l.Compact()
		return
	}
	data := record.Get("data")
	switch kind {
	case "session":
		l.Cwd = record.Get("cwd").Str
		if record.Get("seedLength").Int() > 0 {
			l.Forked = time.UnixMilli(record.Get("createdAt").Int())
		}
	case "request/context":
		l.Provider, l.Model = data.Get("provider").Str, data.Get("model").Str
		l.Window = int(data.Get("contextWindow").Int())
	case "user/message":
		l.Say(transcript.TextOf(data.Get("content")))
	case "assistant/message":
		l.Counted(usageFormat(), data.Get("usage"))
		l.Say(transcript.TextOf(data.Get("message.content")))
	case "tool/call":
		l.Ask(data.Get("callId").Str, data.Get("name").Str, data.Get("arguments").Raw)
	case "tool/result":
		l.readResult(data.Get("message"))
	}
}

func (l *logReader) readResult(message gjson.Result) {
	// Early versions wrap a result's blocks in one more block.
	result := message
	if inner := message.Get("content.0"); inner.Get("type").Str == "tool-result" {
		result = inner
	}
	outcome := call.Outcome{IsError: new(result.Get("isError").Bool())}
	l.Answer(message.Get("source.callId").Str, transcript.TextOf(result.Get("content")), outcome)
}
