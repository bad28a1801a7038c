package replay

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"thresh/internal/call"
	"thresh/internal/engine"
)

// A format is one host's way of logging a conversation, and what thresh can do in that host.
type format struct {
	host string
	// folder returns where the host keeps its logs. It is nil for a format that has no usual place.
	folder func(home string) string
	// begins reports whether a record is one with which such a log can start.
	begins func(record gjson.Result) bool
	// reader returns what turns each record, from that one on, into events.
	reader func(t *transcript) func(record gjson.Result)
	evicts bool // the host takes thresh's tools, and lets it replace old results
}

// formats lists pi after dsh, whose header is pi's with more fields.
func formats() []format { return []format{dsh(), claude(), codex(), pi(), portable()} }

// An event is the next thing that happened to the model's context.
type event struct {
	kind eventKind
	text string      // of a message
	size int         // of a request, in tokens, if the log tells
	call engine.Call // of a result
}

type eventKind int

const (
	message eventKind = iota
	request
	result
	compaction
)

// A transcript is a log that is being read. Readers keep its fields up to date.
type transcript struct {
	format
	cwd, provider, model string
	window               int
	now                  time.Time // zero if the log has no times
	forked               time.Time // what came before is another conversation's
	pending              map[string]engine.Call
	emit                 func(event)
}

func (t *transcript) say(text string) { t.emit(event{kind: message, text: text}) }

func (t *transcript) request(size int64) { t.emit(event{kind: request, size: int(size)}) }

func (t *transcript) compact() { t.emit(event{kind: compaction}) }

// ask notes a tool call, whose input is JSON.
func (t *transcript) ask(id, name, input string) {
	t.pending[id] = engine.Call{Origin: engine.Origin{Tool: toolOf(name), Name: name}, Input: []byte(input)}
}

// answered returns the call with id, which now has its output. A failed call to anything
// but a shell has read and written nothing, so its text is only a message.
func (t *transcript) answered(id, output string, failed bool) engine.Call {
	call, known := t.pending[id]
	delete(t.pending, id)
	if call.Output = output; !known || failed && call.Tool != engine.Bash {
		call.Tool = engine.Other
	}
	if failed {
		call.Exit = new(1)
	} else if call.Tool == engine.Bash {
		call.Exit = new(0)
	}
	return call
}

func (t *transcript) result(call engine.Call) { t.emit(event{kind: result, call: call}) }

func toolOf(name string) call.Kind {
	switch kind := call.Kind(strings.ToLower(name)); kind {
	case engine.Bash, engine.Read, engine.Grep, engine.Glob, engine.Edit, engine.Write:
		return kind
	case "pwsh", "powershell", "exec_command", "write_stdin", "shell", "shell_command":
		return engine.Bash
	case "find":
		return engine.Glob
	case "multiedit", "apply_patch":
		return engine.Edit
	}
	return engine.Other
}

// textOf returns content that is a string, or the text in a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, block := range content.Array() {
		text.WriteString(block.Get("text").Str)
	}
	return text.String()
}

var errNoTranscript = errors.New("it holds no conversation in a format that thresh reads")

// read emits the events of a log, and stops early if interrupted returns an error.
func (t *transcript) read(log io.Reader, interrupted func() error) error {
	t.pending = map[string]engine.Call{}
	var take func(gjson.Result)
	lines := bufio.NewReaderSize(log, 64<<10)
	for number := 1; ; number++ {
		line, err := readLine(lines)
		if errors.Is(err, io.EOF) && take == nil {
			return errNoTranscript
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d cannot be read: %w", number, err)
		} else if err := interrupted(); err != nil {
			return err
		}
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == "" {
			continue
		} else if !isJSON(line) {
			return fmt.Errorf("line %d is not JSON in UTF-8", number)
		}
		record := gjson.Parse(line)
		if take == nil {
			take = t.recognise(record)
		}
		if take != nil {
			take(record)
		}
	}
}

// isJSON takes the slower check, which limits depth, where nesting could overflow the faster one's stack.
func isJSON(line string) bool {
	const deep = 100_000
	if len(line) > deep && strings.Count(line, "[")+strings.Count(line, "{") > deep {
		return json.Valid([]byte(line))
	}
	return gjson.Valid(line)
}

func (t *transcript) recognise(record gjson.Result) func(gjson.Result) {
	for _, f := range formats() {
		if f.begins(record) {
			t.format = f
			return f.reader(t)
		}
	}
	return nil
}

// maxLineBytes is far above a record with images, and stops a file that is no log from filling memory.
const maxLineBytes = 256 << 20

func readLine(lines *bufio.Reader) (string, error) {
	var line strings.Builder
	for line.Len() < maxLineBytes {
		piece, err := lines.ReadSlice('\n')
		if line.Write(piece); err == nil || errors.Is(err, io.EOF) && line.Len() > 0 {
			return line.String(), nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return "", err
		}
	}
	return "", errors.New("it is over 256 MB")
}

// withLog calls read with a file's content, unpacked as its name says.
func withLog(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	switch filepath.Ext(path) {
	case ".gz":
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			return err
		}
		return read(unpacked)
	case ".zst", ".zstd":
		unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		return read(unpacked)
	}
	return read(file)
}
