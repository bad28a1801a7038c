package engine

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"thresh/internal/fold"
	"thresh/internal/mask"
	"thresh/internal/sheet"
	"thresh/internal/shell"
)

const refusal = "thresh refused this "

// Check returns why a write, edit or command must not run, or "" if it may.
// It refuses what would put thresh's own marks into a file, or overwrite lines that the model never saw.
func (e *Engine) Check(call Call) string {
	call.Complete()
	text := writes(&call)
	if text == "" {
		return ""
	}
	p := e.scoped(call.Scope)
	if !strings.Contains(text, "[") && call.Tool != Write {
		return ""
	}
	c := e.conversation(call.Scope)
	isNew := func(mark string) bool { return !fileHolds(resolve(call.Cwd, call.Path), mark) }
	if masks := p.masksIn(text); slices.ContainsFunc(masks, isNew) {
		return fmt.Sprintf(refusal+"call: %s is a mask for a secret, and writing it would destroy the real value. "+
			"Change only the lines that you need to: edit with old and new text that hold no mask, or append with `echo 'NAME=value' >> FILE`. "+
			"To copy a secret, have a command do it, such as `grep '^NAME=' A >> B`.", masks[slices.IndexFunc(masks, isNew)])
	}
	if marks := c.marksIn(p, call.Path, text); slices.ContainsFunc(marks, isNew) {
		return fmt.Sprintf(refusal+"call: %s is a note that thresh put in a tool result, and no part of the file. "+
			"Leave it out, and write the real lines in place of any that it stands for, or edit only the lines that change.", marks[slices.IndexFunc(marks, isNew)])
	}
	if source, gap := c.unseen(call.Cwd, call.Path); call.Tool == Write && source != nil && !source.deleted(call) {
		return fmt.Sprintf(refusal+"write: you have seen only a part of %s, and writing it whole would destroy the rest. "+
			"Edit just the lines that change, or first see %s: read that range, or %s.", call.Path, sheet.Span(gap.First, gap.Last), e.ticket(p, source.Key).How+" (key "+source.Key+")")
	}
	return ""
}

// writes returns the text that a call may put into a file.
func writes(c *Call) string {
	switch c.Tool {
	case Edit, Write:
		return c.ArgumentText()
	case Bash:
		pipelines := shell.Pipelines(c.Command)
		if len(pipelines) == 0 || slices.ContainsFunc(slices.Concat(pipelines...), shell.Command.MayWrite) || strings.Contains(c.Command, ">") {
			return c.Command
		}
	}
	return ""
}

func fileHolds(path, text string) bool {
	const maxBytes = 8 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return false
	}
	data, _ := os.ReadFile(path)
	return strings.Contains(string(data), text)
}

// masksIn returns the masks in text that this installation made. If its key cannot be kept, that may be any.
func (p *profile) masksIn(text string) []string {
	masks := mask.Masks(text)
	if len(masks) == 0 || p.store.Writable() != nil {
		return masks
	}
	return p.masker.Issued(text)
}

// marksIn returns the markers, references and line marks in text that thresh has issued.
func (c *conversation) marksIn(p *profile, file, text string) []string {
	var marks []string
	for rest := text; strings.Contains(rest, sheet.MarkerPrefix); _, rest, _ = strings.Cut(rest, sheet.MarkerPrefix) {
		if key := sheet.KeyIn(rest); p.store.Has(key) {
			marks = append(marks, sheet.MarkerPrefix+key)
		}
	}
	if c == nil {
		return marks
	}
	for _, e := range c.entries {
		if e.Handle != "" && strings.Contains(text, fold.HandleMark(e.Handle)) {
			marks = append(marks, fold.HandleMark(e.Handle))
		}
		for _, mark := range e.Marks {
			if strings.Contains(text, mark) {
				marks = append(marks, mark)
			}
		}
		if e.Key != "" && strings.Contains(text, fold.CutWords) {
			marks = append(marks, fold.CutWords)
		}
		if e.Thinned {
			marks = append(marks, fold.CopiedMarks(text, e.Views, fold.SameFile(e.File, file))...)
		}
	}
	return marks
}

// unseen returns the read of file that was shown only in part, and the first of its lines
// that no result or retrieval has shown. It returns nil if there is none.
func (c *conversation) unseen(cwd, file string) (source *entry, gap fold.Span) {
	if c == nil {
		return nil, gap
	}
	var seen []fold.Span
	for _, e := range c.entries {
		switch {
		case e.File == "" || resolve(cwd, e.File) != resolve(cwd, file) && (cwd != "" || !fold.SameFile(e.File, file)):
		case e.Tool == Write && !e.failed():
			source, seen = nil, append(seen, fold.Span{First: 1, Last: math.MaxInt32})
		case e.Unseen.First > 0:
			source = e
			for _, span := range c.retrieved[e.Key] {
				seen = append(seen, fold.Span{First: span.First + e.Lines.First - 1, Last: min(span.Last, e.Lines.Last) + e.Lines.First - 1})
			}
		default:
			seen = append(seen, e.Lines)
		}
	}
	if source == nil {
		return nil, gap
	}
	gap = source.Unseen
	slices.SortFunc(seen, func(a, b fold.Span) int { return a.First - b.First })
	for _, span := range seen {
		if span.First <= gap.First {
			gap.First = max(gap.First, span.Last+1)
		}
	}
	if gap.First > gap.Last {
		return nil, gap
	}
	return source, gap
}

// deleted reports whether the file that an entry read is known to have gone since.
func (e *entry) deleted(call Call) bool { return e.Stamp != "" && stamp(call.Cwd, call.Path) == "" }
