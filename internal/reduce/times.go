package reduce

import (
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/screen"
	"thresh/internal/sheet"
)

// unwrapTimes adds to its label the time that GitHub Actions and Astro put before each line.
func unwrapTimes(in Input, s *sheet.Sheet) bool {
	var pattern string
	switch {
	case in.MayHoldSource:
		return false
	case in.Runs("gh") && (in.Runs("--log", "--log-failed") || strings.Contains(in.Line, "/logs")), in.has(actionsSign):
		pattern = actionsTime
	case in.has(astroSigns()...):
		pattern = "#:#:#"
	default:
		return false
	}
	return unwrapTimesLike(in, s, pattern)
}

// CutLogTimes takes the times and colours off a part of a GitHub Actions log that was asked for, and leaves every line.
func CutLogTimes(s *sheet.Sheet) bool {
	in := Input{index: newIndex(s)}
	// A runner stamps blank lines too, which a program that logs its own times does not.
	if !in.has(actionsSign, actionsTime) {
		return false
	}
	unwrapTimesLike(in, s, actionsTime)
	found := s.CutTimes()
	for i := range s.Len() {
		if plain := screen.StripColor(s.Raw(i)); plain != s.Raw(i) {
			s.Extract(i, plain, "colour codes")
		}
	}
	return found
}

func unwrapTimesLike(in Input, s *sheet.Sheet, pattern string) bool {
	found := false
	for i := range s.Len() {
		if time, _, _ := strings.Cut(s.Line(i), " "); like(time, pattern) && (in.Exit == 0 || !lineclass.Alarming(s.Line(i))) {
			s.Unwrap(i, strings.Index(s.Raw(i), time)+min(len(time)+1, len(s.Line(i))))
			found = true
		}
	}
	*in.index = *newIndex(s)
	return found
}

const (
	actionsTime = "#-#-#T#:#:#Z"
	actionsSign = actionsTime + ` \#\#[*`
)

func astroSigns() []string {
	return []string{"#:#:# [build] *", "#:#:# [vite] *", "#:#:# *─ /* (+#ms)"}
}
