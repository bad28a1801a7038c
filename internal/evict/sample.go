package evict

import (
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

// Why a row is worth showing, the most pressing first.
const (
	firstFailure = iota
	verdict
	firstOfItsKind // of the error lines
	ending
	beginning
	laterFailure
	warning
	rare
	filler
)

const (
	edgeRows      = 8  // shown from each end before anything optional
	tailRows      = 48 // kept from the end
	rowsBefore    = 2  // of context, around an error
	rowsAfter     = 3
	maxTraceRows  = 40
	maxShapes     = 1024
	maxAlarms     = 256
	showsPerShape = 2
	rarePerShape  = 4
	gapBytes      = 44 // about what the marker between two picks costs
)

type pick struct {
	sheet.Row
	rank  int
	count *int // how often a rare row's shape was seen
	first bool // and whether this row was the first
}

// A heading is a failure's first row.
type heading struct {
	at   int
	text string
}

// sample digests a program's output: its failures, verdict, ends and rare lines.
type sample struct {
	room   int // bytes kept for each rank
	used   [filler + 1]int
	picks  map[int]pick // by the row's position
	recent [tailRows]sheet.Row
	rows   int
	shapes map[uint64]*int

	holdsSource            bool
	failures, headingBytes int
	headings               []heading

	distinctAlarms          int
	firstAlarm, lastVerdict string
	follow, followRank      int // rows still to take after an error
	traceRows               int
}

// Add implements Digest. recent does hold on to a few rows' buffers, until later rows push them out.
func (s *sample) Add(row sheet.Row) {
	at := s.rows
	s.rows++
	s.recent[at%tailRows] = row
	switch {
	case row.Role == sheet.Verdict:
		s.lastVerdict = clipRow(row.Text)
		s.take(at, verdict)
	case row.Role == sheet.Failure:
		s.noteAlarm(row.Text)
		s.take(at, s.failureRank())
		if row.Heads {
			if s.failures++; s.headingBytes < s.room {
				s.headings = append(s.headings, heading{at, sheet.Clip(clipRow(row.Text), 200)})
				s.headingBytes += len(s.headings[len(s.headings)-1].text)
			}
		}
	case row.Marker:
	case row.Role == sheet.Free && (lineclass.Alarming(row.Text) || s.holdsSource && isComplaint(row.Text)):
		s.alarm(at, row.Text)
		return
	case len(s.shapes) < maxShapes:
		s.noteShape(at, row.Text)
	}
	if at < edgeRows {
		s.take(at, beginning)
	} else if s.used[filler] < s.room {
		s.take(at, filler)
	}
	if s.follow > 0 {
		s.take(at, s.followRank)
		// A stack trace goes on for as long as it is indented.
		if s.traceRows++; !isIndented(row.Text) || s.traceRows > maxTraceRows {
			s.follow--
		}
	}
}

func isIndented(text string) bool { return text != "" && (text[0] == ' ' || text[0] == '\t') }

// failureRank lets the first failures take about half of a preview ahead of all else.
func (s *sample) failureRank() int {
	if s.used[firstFailure] < s.room/4 {
		return firstFailure
	}
	return laterFailure
}

func (s *sample) noteAlarm(text string) {
	if s.firstAlarm == "" && strings.TrimSpace(text) != "" {
		s.firstAlarm = clipRow(text)
	}
}

// alarm takes an error with its context, unless enough like it have been taken.
func (s *sample) alarm(at int, text string) {
	// An error word in a file says nothing of this run.
	sure := !s.holdsSource || isComplaint(text)
	if sure {
		s.noteAlarm(text)
	}
	shape := ^lineclass.Shape(text) // apart from the shapes of other lines
	count := s.shapes[shape]
	if count == nil {
		if s.distinctAlarms >= maxAlarms && !isComplaint(text) || s.distinctAlarms >= 2*maxAlarms {
			return
		}
		count = new(int)
		s.shapes[shape] = count
		s.distinctAlarms++
	}
	if *count++; *count > showsPerShape {
		return
	}
	rank := s.failureRank()
	if *count > 1 || !sure {
		rank = laterFailure
	} else {
		s.take(at, firstOfItsKind)
	}
	for before := max(0, at-rowsBefore); before <= at; before++ {
		s.take(before, rank)
	}
	s.follow, s.followRank, s.traceRows = rowsAfter, rank, 0
}

// noteShape takes the first few rows of each shape. Whether the shape is rare is known only at the end.
func (s *sample) noteShape(at int, text string) {
	shape := lineclass.Shape(text)
	count := s.shapes[shape]
	if count == nil {
		count = new(int)
		s.shapes[shape] = count
	}
	if *count++; *count > rarePerShape {
		return
	}
	if *count == 1 && lineclass.Warning(text) {
		s.take(at, warning)
	} else if s.take(at, rare) {
		p := s.picks[at]
		p.count, p.first = count, *count == 1
		s.picks[at] = p
	}
}

// take picks a recent row, unless it already has a better rank or that rank is full.
func (s *sample) take(at, rank int) bool {
	if old, ok := s.picks[at]; ok && old.rank <= rank || s.used[rank] >= s.room {
		return false
	}
	if s.picks == nil {
		s.picks = map[int]pick{}
	}
	row := s.recent[at%tailRows]
	row.Text = clipRow(row.Text)
	s.picks[at] = pick{Row: row, rank: rank}
	s.used[rank] += len(row.Text) + 1
	return true
}
