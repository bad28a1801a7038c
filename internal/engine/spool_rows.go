package engine

import (
	"slices"

	"thresh/internal/records"
	"thresh/internal/shell"
)

// A rowSurvey looks for rows in an output that is too large to hold. If it fails, it is as if it had found none.
type rowSurvey struct{ stream *records.Stream }

func (j *job) newRowSurvey() rowSurvey {
	if j.hint.Prints != shell.Output || slices.Contains(j.profile.Settings.DisabledReducers, "general") {
		return rowSurvey{}
	}
	return rowSurvey{new(records.Stream)}
}

func (r *rowSurvey) add(line string) {
	if r.stream != nil {
		defer r.survive()
		r.stream.Add(line)
	}
}

// report says what the rows hold and which stand out, in at most budget bytes.
func (r *rowSurvey) report(budget int) string {
	if r.stream == nil {
		return ""
	}
	defer r.survive()
	return r.stream.Report(budget)
}

func (r *rowSurvey) survive() {
	if recover() != nil {
		r.stream = nil
	}
}
