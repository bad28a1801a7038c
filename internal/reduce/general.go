package reduce

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

// Asking again costs an agent about as much as 10 KB of output, so lines fold only where
// there is much to gain, and more so where they may be data rather than a log.
const (
	minLogBytes   = 4 << 10
	minOtherBytes = 8 << 10
	minLikeAlarms = 50 // errors or warnings of one template stay up to this number
	minFoldLines  = 4
	contextLines  = 2 // around an error, and at both ends of the output
)

// reduceAny folds runs of routine lines in text that nothing else recognised.
func reduceAny(in Input, s *sheet.Sheet) bool {
	if in.MayHoldSource {
		return false
	}
	cut := referIdenticalLines(in, s)
	routine := make([]bool, s.Len())
	least := minLogBytes
	if in.Line == "" || in.searched() {
		least = 4 * minLogBytes // it may be a file's text, or is just what was asked for
	}
	if size := bytesIn(s, 0, s.Len()); size >= least {
		logs, others := routineLines(in, s)
		for _, lines := range [][]int{logs, others} {
			if sizeOfLines(s, lines) >= least {
				for _, i := range lines {
					routine[i] = true
				}
			}
			least = max(least, minOtherBytes)
		}
	}
	keep := func(from, to int) { clear(routine[max(from, 0):min(to, len(routine))]) }
	for i := range s.Len() {
		if s.Free(i) && !routine[i] && lineclass.Alarming(in.text(i)) {
			s.Mark(i, i+1, sheet.Failure)
		}
	}
	for i := range s.Len() {
		if s.Role(i) == sheet.Failure {
			keep(i-contextLines, i+contextLines+1)
		}
	}
	keep(0, contextLines)
	keep(s.Len()-contextLines, s.Len())
	return foldRoutine(in, s, routine) || cut
}

func sizeOfLines(s *sheet.Sheet, lines []int) int {
	size := 0
	for _, i := range lines {
		size += bytesIn(s, i, i+1)
	}
	return size
}

func referIdenticalLines(in Input, s *sheet.Sheet) bool {
	const minBytes = 80
	cut := false
	for from, to := 0, 0; from < s.Len(); from = to {
		for to = from + 1; s.Free(from) && s.Free(to) && s.Line(to) == s.Line(from) && s.Label(to) == s.Label(from); {
			to++
		}
		if to-from > 2 && in.text(from) != "" && bytesIn(s, from+1, to) >= minBytes {
			s.Refer(from+1, to, fmt.Sprintf("[the line above, %d more times]", to-from-1))
			cut = true
		}
	}
	return cut
}

// routineLines returns the lines that say nothing new: those of logs, and the others.
// It groups lines by template, and what is left of logs by width, since names make templates rare.
func routineLines(in Input, s *sheet.Sheet) (logs, others []int) {
	var buffer []string
	fieldsOf := func(i int) []string {
		buffer = appendFields(buffer[:0], in.text(i))
		return buffer
	}
	type template struct {
		shape  uint64
		fields int
	}
	byTemplate, byWidth := map[template][]int{}, map[int][]int{}
	for i := range s.Len() {
		if s.Free(i) && in.text(i) != "" {
			t := template{lineclass.Shape(in.text(i)), len(fieldsOf(i))}
			byTemplate[t] = append(byTemplate[t], i)
		}
	}
	routine := func(lines []int, minWords int) []int {
		c := takeCensus(len(lines), func(row int) []string { return fieldsOf(lines[row]) })
		if words, names := c.count(); words < minWords || 2*names > words {
			return nil
		}
		return slices.DeleteFunc(lines, func(i int) bool { return c.odd(fieldsOf(i)) })
	}
	for t, lines := range byTemplate {
		first := in.text(lines[0])
		switch isLog := isLogLine(first); {
		case slices.ContainsFunc(lines, func(i int) bool { return lineclass.Alarming(in.text(i)) }) || lineclass.Warning(first):
			if isLog && len(lines) > minLikeAlarms && (in.Exit == 0 || !lineclass.Alarming(first)) {
				logs = append(logs, routine(lines[contextLines:len(lines)-1], 1)...)
			}
		case len(lines) >= minLikeRows && isLog:
			logs = append(logs, routine(lines, 1)...)
		case len(lines) >= minLikeRows && !isTableRow(first):
			others = append(others, routine(lines, 2)...)
		case isLog:
			byWidth[t.fields] = append(byWidth[t.fields], lines...)
		}
	}
	for _, lines := range byWidth {
		if len(lines) >= minLikeRows {
			slices.Sort(lines)
			logs = append(logs, routine(lines, 2)...)
		}
	}
	return logs, others
}

var fieldSeparators = sync.OnceValue(func() *[256]bool {
	return &[256]bool{' ': true, '\t': true, '"': true, '=': true, ',': true, '|': true, '[': true, ']': true, '{': true, '}': true, '(': true, ')': true}
})

// appendFields splits a line of text, logfmt or JSON into its words and values.
func appendFields(fields []string, line string) []string {
	separators, start := fieldSeparators(), 0
	for i := 0; i <= len(line); i++ {
		if i < len(line) && !separators[line[i]] {
			continue
		}
		if start < i && line[start] == ':' {
			start++
		}
		if start < i {
			fields = append(fields, line[start:i])
		}
		start = i + 1
	}
	return fields
}

// isLogLine reports whether text has a time, a level or a step's number near its start, and is no table's row.
func isLogLine(text string) bool {
	start := text[:min(len(text), 64)]
	return like(start, "INFO*", "DEBUG*", "TRACE*", "WARN*", "[INFO*", "[DEBUG*", "*level=*", "* INFO *", "* DEBUG *", "[#/#] *") ||
		like(text, `{*"level":*`, `{*"severity":*`, `{*"msg":*`, `{"time*`, `{"ts":*`, `{"@t*`) ||
		like(start, "*#:#:#*") && text[0] != '{' && (like(start, "#-#-#*", "[*") && strings.Count(text, ",") < 3 || !isTableRow(text))
}

func isTableRow(text string) bool {
	return strings.Count(text, "|") > 1 || strings.Count(text, "\t") > 1 || strings.Count(text, ",") > strings.Count(text, " ")+1 || like(text, "*   *   *")
}

func foldRoutine(in Input, s *sheet.Sheet, routine []bool) bool {
	cut := false
	for from := 0; from < len(routine); from++ {
		lines, errors, warnings, to := 0, 0, 0, from
		for i := from; routine[from] && i < len(routine) && (routine[i] || in.text(i) == "" && s.Free(i)); i++ {
			if !routine[i] {
				continue
			}
			lines, to = lines+1, i+1
			if lineclass.Alarming(in.text(i)) {
				errors++
			} else if lineclass.Warning(in.text(i)) {
				warnings++
			}
		}
		if lines >= minFoldLines {
			s.Collapse(from, to, fmt.Sprintf("%d like those shown%s%s", lines, among(errors, "error"), among(warnings, "warning")))
			cut = true
		}
		from = max(from, to-1)
	}
	return cut
}

func among(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return ", " + sheet.Count(n, noun)
}
