package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"

	"thresh/internal/store"
)

const (
	// PanicsLog is the file in the store that notes where thresh's own code has failed.
	PanicsLog = "panics.log"
	// A log that has grown past maxPanicsBytes starts again, so that a fault on every call cannot fill the disk.
	maxPanicsBytes = 256 << 10
	maxPanicFrames = 16
)

// A Panic is a fault in thresh's own code. It holds nothing of the result that set it off.
type Panic struct {
	Time  time.Time `json:"time"`
	Host  string    `json:"host"`
	Cause string    `json:"cause"`
	// Stack lists the functions that were running, the innermost first.
	Stack []string `json:"stack"`
}

// NotePanic logs what recover returned. Call it from the deferred function, while the stack is still there.
func (e *Engine) NotePanic(cause any) {
	// Only the runtime's own messages are sure to quote no text.
	p := Panic{Time: time.Now(), Host: e.Host, Cause: fmt.Sprintf("a panic of type %T", cause), Stack: panicStack()}
	if err, fromRuntime := cause.(runtime.Error); fromRuntime {
		p.Cause = err.Error()
	}
	if e.Store.LogSize(PanicsLog) > maxPanicsBytes {
		e.Store.RemoveLog(PanicsLog)
	}
	line, _ := json.Marshal(p)          // It holds nothing that JSON cannot.
	_ = e.Store.Append(PanicsLog, line) // `thresh doctor` reports a store that cannot be written.
}

// panicStack returns the frames from the one that panicked on, without their arguments.
func panicStack() (stack []string) {
	var callers [2 * maxPanicFrames]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "runtime.gopanic" {
			stack = nil // The frames so far are those that handle the panic.
		} else if !strings.HasPrefix(frame.Function, "runtime.") {
			stack = append(stack, fmt.Sprintf("%s %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line))
		}
	}
	return stack[:min(len(stack), maxPanicFrames)]
}

// PanicsSince returns the panics that a store has noted since then, the oldest first.
func PanicsSince(s store.Store, since time.Time) (panics []Panic) {
	for line := range bytes.Lines(s.ReadLog(PanicsLog, 0)) {
		var p Panic
		if json.Unmarshal(line, &p) == nil && p.Time.After(since) && len(p.Stack) > 0 {
			panics = append(panics, p)
		}
	}
	return panics
}
