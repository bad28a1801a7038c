package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MarkerPrefix starts every marker; the key follows.
const MarkerPrefix = "[thresh "

// markerBytes is about what a marker costs beyond its description.
const markerBytes = 48

// A Ticket names the stored text and how to get it back. Rendering with the zero
// Ticket makes only the edits that lose nothing.
type Ticket struct {
	Key string
	How string // a tool's name or a command line
}

// Marker returns the marker for a gap described by what.
func (t Ticket) Marker(what string) string {
	if t.How != "" {
		what += "; " + t.How
	}
	return MarkerPrefix + t.Key + ": " + what + "]"
}

// A Row is one line of a rendering.
type Row struct {
	Line   int // the sheet's line that it shows or stands before
	Text   string
	Role   Role
	Heads  bool // it is the first line of a failure
	Marker bool
}

// Lossy reports whether any edit needs the store.
func (s *Sheet) Lossy() bool {
	return slices.ContainsFunc(s.lines, func(l line) bool { return l.cut != nil && l.cut.kind != referred })
}

// Render returns what the model reads.
func (s *Sheet) Render(t Ticket) string {
	rows := s.Rows(t)
	size := len(rows)
	for _, row := range rows {
		size += len(row.Text)
	}
	var b strings.Builder
	b.Grow(size)
	for i, row := range rows {
		b.WriteString(row.Text)
		if s.newline || i < len(rows)-1 {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// Rows returns the rendering line by line. Only the first marker says how to retrieve.
func (s *Sheet) Rows(t Ticket) []Row {
	rows := make([]Row, 0, len(s.lines))
	mark := func(i int, what string) {
		rows = append(rows, Row{Line: i, Text: t.Marker(what), Role: s.lines[i].role, Marker: true})
		t.How = ""
	}
	counted := false
	for i := range s.lines {
		l := &s.lines[i]
		c := l.cut
		if c != nil && c.kind != referred && t.Key == "" {
			c = nil
		}
		if c != nil && c.kind >= collapsed && i > c.from {
			continue
		}
		if c != nil && c.kind <= trimmed && !counted {
			mark(i, s.noise())
			counted = true
		}
		for heading := range strings.Lines(l.heading) {
			rows = append(rows, Row{Line: i, Text: heading[:len(heading)-1], Role: l.role})
		}
		row := Row{Line: i, Text: s.Raw(i), Role: l.role, Heads: l.heads}
		switch {
		case c == nil && l.omitted, c != nil && c.kind == dropped:
			continue
		case c != nil && c.kind == collapsed:
			mark(i, Span(c.from+1, c.to)+", "+c.what)
			continue
		case c != nil:
			row.Text = c.text
		case l.reformatted:
			row.Text = l.layout
		}
		rows = append(rows, row)
	}
	s.relabel(rows)
	return rows
}

// noise describes all dropped and trimmed lines.
func (s *Sheet) noise() string {
	var kinds []string
	count := 0
	for i := range s.lines {
		if c := s.lines[i].cut; c != nil && c.kind <= trimmed {
			count++
			if !slices.Contains(kinds, c.what) {
				kinds = append(kinds, c.what)
			}
		}
	}
	return fmt.Sprintf("cut %s of %s", Count(count, "line"), strings.Join(kinds, ", "))
}

// Cuts counts the lines taken out of view, by their description.
func (s *Sheet) Cuts() map[string]int {
	cuts := map[string]int{}
	for i := range s.lines {
		if c := s.lines[i].cut; c != nil && c.kind != referred {
			cuts[c.what]++
		}
	}
	return cuts
}

// Span names the lines first to last, counted from 1.
func Span(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}

// Count returns "1 line" or "2 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Clip returns text, or as much of its start as fits in size bytes with "…" after it.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	end := max(0, size-len("…"))
	for back := 0; back < utf8.UTFMax && end > 0 && !utf8.RuneStart(text[end]); back++ {
		end--
	}
	return text[:end] + "…"
}

// KeyIn returns the key of the first marker in text, or "".
func KeyIn(text string) string {
	_, rest, _ := strings.Cut(text, MarkerPrefix)
	return rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789abcdefghijklmnopqrstuvwxyz"))]
}
