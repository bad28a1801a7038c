// Package serve puts the engine behind JSON-RPC and MCP.
package serve

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"thresh/internal/call"
)

const (
	// MaxMessageBytes is the limit on one line. Larger output is passed as a file.
	MaxMessageBytes = 128 << 20
	tooLong         = "a message may have at most 128 MB; pass larger output as a file in `full`"
	// maxPending is how many calls may wait or run before reading pauses.
	maxPending  = 64
	bufferBytes = 64 << 10
)

// JSON-RPC's error codes.
const (
	parseError     = -32700
	invalidRequest = -32600
	noSuchMethod   = -32601
	invalidParams  = -32602
	internalError  = -32603
)

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type reply struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

// A method decodes its parameters and answers.
type method func(params []byte) (any, error)

// typed makes a method of a function of its parameters.
func typed[P any](handle func(P) (any, error)) method {
	return func(params []byte) (any, error) {
		var p P
		if len(params) > 0 {
			if err := fastjson.Unmarshal(params, &p); err != nil {
				// The standard decoder's error names the field, and quotes none of the text.
				return nil, cmp.Or(json.Unmarshal(params, &p), err)
			}
		}
		return handle(p)
	}
}

// A connection runs each session's calls in order, and sessions side by side.
// The JSON-RPC libraries offer one or the other, and end the connection at a bad line.
type connection struct {
	methods map[string]method
	onPanic func(cause any)
	slots   chan struct{}
	running sync.WaitGroup

	mu     sync.Mutex               // It guards latest and out.
	latest map[string]chan struct{} // By session, this closes when its newest call has ended.
	out    *json.Encoder
}

func serveLines(in io.Reader, out io.Writer, onPanic func(cause any), methods map[string]method) error {
	c := &connection{
		methods: methods,
		onPanic: onPanic,
		slots:   make(chan struct{}, maxPending),
		latest:  map[string]chan struct{}{},
		out:     json.NewEncoder(out),
	}
	c.out.SetEscapeHTML(false)
	defer c.running.Wait()
	lines := bufio.NewReaderSize(in, bufferBytes)
	for {
		line, err := c.readLine(lines)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if len(line) > 0 {
			c.dispatch(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readLine refuses a message as soon as it passes the limit, and skips the rest of it.
func (c *connection) readLine(lines *bufio.Reader) ([]byte, error) {
	var pieces [][]byte
	for size := 0; ; {
		piece, err := lines.ReadSlice('\n')
		size += len(piece)
		if size <= MaxMessageBytes {
			pieces = append(pieces, bytes.Clone(piece))
		} else if pieces != nil {
			c.send(idOf(pieces[0]), nil, &rpcError{invalidRequest, tooLong})
			pieces = nil
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(pieces) == 1 {
			return pieces[0], err // Join would copy it again.
		}
		return bytes.Join(pieces, nil), err
	}
}

func idOf(message []byte) json.RawMessage {
	id := gjson.GetBytes(message, "id")
	if (id.Type == gjson.Number || id.Type == gjson.String) && call.IsJSON(id.Raw) {
		return json.RawMessage(id.Raw)
	}
	return nil
}

func (c *connection) dispatch(line []byte) {
	session := gjson.GetBytes(line, "params.session").String()
	if session == "" {
		c.answer(line) // It runs at once, because configure must be in force for the calls after it.
		return
	}
	done := make(chan struct{})
	c.slots <- struct{}{}
	c.mu.Lock()
	before := c.latest[session]
	c.latest[session] = done
	c.mu.Unlock()
	c.running.Go(func() {
		if before != nil {
			<-before
		}
		c.answer(line)
		c.mu.Lock()
		if c.latest[session] == done {
			delete(c.latest, session)
		}
		c.mu.Unlock()
		close(done)
		<-c.slots
	})
}

func (c *connection) answer(line []byte) {
	id := idOf(line)
	if !call.IsJSON(string(line)) {
		c.send(id, nil, &rpcError{parseError, fmt.Sprint("not JSON: ", json.Unmarshal(line, new(struct{})))})
		return
	}
	name := gjson.GetBytes(line, "method")
	if name.Type != gjson.String {
		c.send(id, nil, &rpcError{invalidRequest, "a request is one JSON object with a method"})
		return
	}
	result, err := c.call(name.Str, []byte(gjson.GetBytes(line, "params").Raw))
	if id != nil { // Without one it is a notification.
		c.send(id, result, err)
	}
}

func (c *connection) call(name string, params []byte) (result any, failure *rpcError) {
	defer func() {
		if cause := recover(); cause != nil {
			c.onPanic(cause)
			result, failure = nil, &rpcError{internalError, "internal error; `thresh doctor` says where"}
		}
	}()
	handle := c.methods[name]
	if handle == nil {
		return nil, &rpcError{noSuchMethod, fmt.Sprintf("no method named %.40q", name)}
	}
	result, err := handle(params)
	if err != nil {
		return nil, &rpcError{invalidParams, name + ": " + err.Error()}
	}
	return result, nil
}

func (c *connection) send(id json.RawMessage, result any, err *rpcError) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.out.Encode(reply{"2.0", id, result, err}) // A host that has gone also closes stdin, which ends the loop.
}
