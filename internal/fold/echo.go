package fold

import (
	"strings"

	"thresh/internal/sheet"
)

// cutEcho leaves out the longest run of lines in which a host prints back what an edit or write has just put in the
// file. The model wrote them a moment ago. What it lacks is where they stand, so the marker says that, and the run's
// first and last lines stay.
func cutEcho(s *sheet.Sheet, lines []line, written []string) {
	r := newResult(s, lines, Hint{})
	landmarks := r.landmarks()
	var longest repeat
	for _, text := range written {
		var view View
		for l := range strings.Lines(text) {
			view.Hashes = append(view.Hashes, HashLine(strings.TrimSuffix(l, "\n")))
		}
		for _, rep := range r.repeatsIn(&view, landmarks) {
			if lines[rep.from].prefix == gutter && rep.to-rep.from > longest.to-longest.from {
				longest = rep
			}
		}
	}
	from, to := longest.from+1, longest.to-1
	if !r.worthReferring(from, to) {
		return
	}
	what := "your own text, now " + sheet.Span(lines[from].number, lines[to-1].number)
	for i := from; i < to; i++ {
		s.Drop(i, what)
	}
}
