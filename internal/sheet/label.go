package sheet

import (
	"slices"
	"strings"

	"thresh/internal/lineclass"
)

const timestamps = "timestamps"

// Unwrap sets aside the first n bytes of Raw(i) as a label, such as the task name or the time
// that a runner puts before each line. Line and later edits then concern only the rest.
func (s *Sheet) Unwrap(i, n int) { s.lines[i].label += n }

// Label returns what Unwrap set aside, less a time at its end.
func (s *Sheet) Label(i int) string {
	label := s.lines[i].raw[:s.lines[i].label]
	if label == "" {
		return ""
	}
	rest := strings.TrimRight(strings.TrimSuffix(label, " "), "0123456789-:.TZ")
	if strings.Count(label[len(rest):], ":") < 2 {
		return label
	}
	return strings.TrimSuffix(rest, byteOrderMark)
}

// CutTimes leaves the times out of labels, and reports whether there are any. It counts as
// an edit of their lines, so it comes after all that looks for free ones.
func (s *Sheet) CutTimes() bool {
	found := false
	for i := range s.lines {
		l := &s.lines[i]
		if len(s.Label(i)) == l.label || l.cut != nil {
			continue
		}
		found = true
		switch {
		case l.omitted || strings.TrimSpace(s.Raw(i)) == "":
			l.omitted, l.cut = false, &cut{kind: dropped, what: timestamps}
		case l.reformatted:
			s.Extract(i, l.layout, timestamps)
		default:
			s.Extract(i, s.Raw(i), timestamps)
		}
	}
	return found
}

// relabel puts labels back. Under a row with the same label an indent will do,
// except on a verdict or a line that speaks of trouble, which must stand by itself.
func (s *Sheet) relabel(rows []Row) {
	untimed := slices.ContainsFunc(rows, func(r Row) bool { return r.Marker && strings.Contains(r.Text, timestamps) })
	previous, minute := "", ""
	for i := range rows {
		row := &rows[i]
		l := &s.lines[row.Line]
		label := l.raw[:l.label]
		if row.Marker {
			continue
		}
		if rest := s.Label(row.Line); untimed && rest != label {
			// One time a minute stays, to show what was slow.
			if now := label[len(rest):strings.LastIndexByte(label, ':')]; strings.TrimPrefix(now, byteOrderMark) != minute {
				row.Text, previous, minute = label+row.Text, rest, strings.TrimPrefix(now, byteOrderMark)
				continue
			}
			label = rest
		}
		switch {
		case label == "":
		case label != previous || row.Role == Verdict || lineclass.Alarming(row.Text):
			row.Text = label + row.Text
		case strings.TrimSpace(row.Text) != "":
			row.Text = "  " + row.Text
		}
		previous = label
	}
}
