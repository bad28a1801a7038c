package fold

import (
	"slices"
	"strconv"
	"strings"

	"thresh/internal/sheet"
)

// A line mark stands at the first paragraph that starts minStride lines after the last,
// and at maxStride lines in any case.
const minStride, maxStride = 16, 20

const endMark = "[end of numbered lines]"

// maxNumberBytes is the most that a host puts before a line to number it.
const maxNumberBytes = 10

// lineMark reads a mark such as [L120], which numbers the line below it.
func lineMark(text string) (number int, ok bool) {
	rest, ok := strings.CutPrefix(text, "[L")
	number, rest = leadingNumber(rest)
	return number, ok && number > 0 && rest == "]"
}

// thinGutter swaps the numbers that the host added for a mark every few lines.
func thinGutter(s *sheet.Sheet, lines []line) (thinned bool) {
	marked := 0 // The number that was last told, or 0 if the next line needs a mark.
	for i, l := range lines {
		switch {
		case l.prefix != gutter:
			if i > 0 && lines[i-1].prefix == gutter && !l.isBlank() {
				s.Insert(i, endMark)
			}
			continue
		case s.Referred(i):
			marked = l.number + 1 // A reference gives its own numbers.
			continue
		case s.Hidden(i) && len(l.body) < blobBytes:
			marked = 0 // It is part of an echo that was cut.
		case marked == 0 || markIsDue(l.number-marked, lines[i-1].isBlank() && !l.isBlank()):
			s.Insert(i, "[L"+strconv.Itoa(l.number)+"]")
			marked = l.number
		}
		s.Reformat(i, l.body)
		thinned = true
	}
	return thinned
}

func markIsDue(sinceLast int, startsParagraph bool) bool {
	return sinceLast >= maxStride || (sinceLast >= minStride && startsParagraph)
}

// dropPadding keeps every other number, in its shortest form.
func dropPadding(s *sheet.Sheet, lines []line) {
	for i, l := range lines {
		switch raw := s.Raw(i); {
		case raw == "--" && i > 0 && i+1 < len(lines) && lines[i-1].counted && lines[i+1].counted:
			s.Omit(i) // the numbers show the gap
		case l.prefix == bare || l.prefix == pathRow || s.Edited(i):
		case strings.HasPrefix(strings.TrimLeft(raw, " "), "Line "):
			s.Reformat(i, strconv.Itoa(l.number)+":"+l.body)
			if i > 1 && lines[i-1].body == "" && lines[i-1].prefix == bare && lines[i-2].prefix == plainRow {
				s.Omit(i - 1)
			}
		case l.counted && !l.match:
			s.Reformat(i, contextRow(l))
		case raw[0] == ' ':
			s.Reformat(i, strings.TrimLeft(raw, " "))
		}
	}
}

// CopiedMarks returns the line marks in text that were copied from a result with these views: those above
// the very line that they numbered, or any at all if text is going into that result's file.
func CopiedMarks(text string, views []View, sameFile bool) []string {
	if !strings.Contains(text, "[L") && !strings.Contains(text, endMark) {
		return nil
	}
	var marks []string
	above := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if number, ok := lineMark(above); ok && slices.ContainsFunc(views, func(v View) bool {
			at := number - v.First
			return v.First > 0 && at >= 0 && at < len(v.Hashes) && (v.Hashes[at] == HashLine(line) || v.Hashes[at] == HashLine(strings.TrimPrefix(line, "+")))
		}) {
			marks = append(marks, above)
		}
		above = strings.TrimSuffix(strings.TrimPrefix(line, "+"), "\r")
		if _, ok := lineMark(above); ok && sameFile || above == endMark {
			marks = append(marks, above)
		}
	}
	return marks
}

// contextRow numbers a line beside a match as nl would. The tab joins the indentation's token, as "-" does not.
func contextRow(l line) string { return strconv.Itoa(l.number) + "\t" + l.body }
