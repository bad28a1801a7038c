package records

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

const (
	maxHeaderBytes = 400
	gutterRows     = 200 // the first rows, from which the columns are learnt
)

// onScreen yields the offset of each character of line, with its column on a terminal.
func onScreen(line string) iter.Seq2[int, int] {
	return func(yield func(offset, column int) bool) {
		column := 0
		for offset, r := range line {
			if !yield(offset, column) {
				return
			}
			if r < utf8.RuneSelf || isBar(r) {
				column++
			} else {
				column += runewidth.RuneWidth(r)
			}
		}
	}
}

func isBar(r rune) bool { return r == '|' || r == '│' || r == '┃' || r == '║' }

// barsOf returns what stands between the bars of line, and the bars' columns.
func barsOf(line string) (cells []string, columns []int) {
	from := 0
	for offset, column := range onScreen(line) {
		if c := line[offset]; c != '|' && c < utf8.RuneSelf {
			continue
		}
		if r, size := utf8.DecodeRuneInString(line[offset:]); isBar(r) {
			cells, columns, from = append(cells, line[from:offset]), append(columns, column), offset+size
		}
	}
	return append(cells, line[from:]), columns
}

// cutAtBars cuts line only at the bars that stand in the given columns.
func cutAtBars(line string, columns []int) []string { return cutAt(line, columns, isBar) }

// cutAt cuts line at the given columns. It returns nil if anything but a border stands in one.
func cutAt(line string, columns []int, isBorder func(rune) bool) []string {
	cells := make([]string, 0, len(columns)+1)
	from := 0
	for offset, column := range onScreen(line) {
		if len(cells) == len(columns) {
			break
		}
		if column < columns[len(cells)] {
			continue
		}
		r, size := utf8.DecodeRuneInString(line[offset:])
		if !isBorder(r) {
			return nil
		}
		cells, from = append(cells, line[from:offset]), offset+size
	}
	return append(cells, line[from:])
}

// readPadded reads columns that are lined up with spaces under a header.
func readPadded(lines []string, from int) (Table, bool) {
	header := lines[from]
	if len(header) > maxHeaderBytes || !strings.Contains(strings.TrimSpace(header), "  ") ||
		strings.ContainsAny(header, "\t=|{\"") || slices.ContainsFunc(strings.Fields(header), startsWithDigit) {
		return Table{}, false
	}
	body := lines[from+1 : min(len(lines), from+1+gutterRows)]
	if end := slices.Index(body, ""); end >= 0 {
		body = body[:end]
	}
	minGutters := 2
	if len(body) > 0 && IsRuler(body[0]) {
		body, minGutters = body[1:], 1
	}
	// The first rows are enough to turn down most text, which keeps the search linear.
	if len(body) < minTableRows || len(gutters(header, body[:minTableRows])) < minGutters {
		return Table{}, false
	}
	columns := gutters(header, body)
	split := func(line string) []string {
		cells := cutAt(line, columns, func(r rune) bool { return r == ' ' })
		if 2*len(cells) <= len(columns)+1 {
			return nil // such as a count of rows, under the table
		}
		return append(cells, make([]string, len(columns)+1-len(cells))...)
	}
	names := split(header)
	if len(columns) < minGutters || !isHeader(names) {
		return Table{}, false
	}
	rows, to := readRows(lines, from+1, split)
	trimPadding(rows, false)
	table, ok := newPlainTable(names, rows, from, to, split)
	table.padded = true
	return table, ok
}

func startsWithDigit(text string) bool { return isDigit(text[0]) }

// gutters returns a column of the screen within each gap that runs down through the header and most rows.
func gutters(header string, rows []string) []int {
	width := runewidth.StringWidth(strings.TrimRight(header, " "))
	titled, filled := make([]int, width), make([]int, width)
	countFilled(titled, header)
	for _, row := range rows {
		countFilled(filled, row)
	}
	var columns []int
	hasValues := false // since the last gutter
	for column := 0; column < width; column++ {
		if titled[column] > 0 {
			hasValues = hasValues || filled[column] > 0
			continue
		}
		from := column
		for column+1 < width && titled[column+1] == 0 {
			column++
		}
		gap := filled[from : column+1]
		if from == 0 {
			// Before the first name there is a column only if the rows start with an index.
			start := slices.IndexFunc(gap, func(count int) bool { return count == len(rows) })
			if start < 0 || !slices.Contains(gap[start:], 0) {
				continue
			}
			columns = append(columns, start+slices.Index(gap[start:], 0))
			continue
		}
		// A few values may overflow their column. Their rows stay as printed.
		const overflowing = 4
		emptiest := slices.Min(gap)
		withinName := len(gap) == 1 && (!hasValues || emptiest > 0 && !mostOf(len(rows)-emptiest, len(rows)))
		if overflowing*emptiest <= len(rows) && !withinName && !continuesName(titled, filled, from, column) {
			columns, hasValues = append(columns, from+widestRun(gap, emptiest)), false
		}
	}
	return columns
}

// continuesName reports whether the gap in a header is one space, before a word with nothing under it.
func continuesName(titled, filled []int, from, to int) bool {
	for column := to + 1; column < len(titled) && titled[column] > 0; column++ {
		if filled[column] > 0 {
			return false
		}
	}
	return from == to
}

// widestRun returns the start of the longest run of count in gap. A shorter one may be a space within values.
func widestRun(gap []int, count int) int {
	best, bestLength, length := 0, 0, 0
	for i, filled := range gap {
		if filled != count {
			length = 0
			continue
		}
		length++
		if length >= bestLength {
			best, bestLength = i+1-length, length
		}
	}
	return best
}

func countFilled(counts []int, line string) {
	for offset, column := range onScreen(line) {
		if column >= len(counts) {
			return
		}
		if line[offset] == ' ' {
			continue
		}
		counts[column]++
		r, _ := utf8.DecodeRuneInString(line[offset:])
		if r >= utf8.RuneSelf && column+1 < len(counts) && runewidth.RuneWidth(r) > 1 {
			counts[column+1]++
		}
	}
}

// trimPadding takes the padding off each cell. In a column that is set to the left, further spaces before
// a value are its own, and stay.
func trimPadding(rows []Row, ruled bool) {
	if len(rows) == 0 {
		return
	}
	for c := range rows[0].Values {
		margin, setLeft := marginOf(rows, c, ruled || c == 0)
		for _, row := range rows {
			cell := strings.TrimRight(row.Values[c], " ")
			row.Values[c] = strings.TrimLeft(cell, " ")
			if setLeft && cell != "" && !isNumeral(row.Values[c]) {
				row.Values[c] = cell[margin:]
			}
		}
	}
}

// marginOf returns the least indentation in a column, and whether its cells are set against that margin.
// Where a column may hold a tree, they need not be for the most part.
func marginOf(rows []Row, column int, mayNest bool) (margin int, setLeft bool) {
	margin = maxLineBytes
	cells, atMargin, firstWidth, setRight := 0, 0, 0, true
	for _, row := range rows {
		cell := strings.TrimRight(row.Values[column], " ")
		if cell == "" {
			continue
		}
		indent := len(cell) - len(strings.TrimLeft(cell, " "))
		if indent < margin {
			margin, atMargin = indent, 0
		}
		if indent == margin {
			atMargin++
		}
		if cells == 0 {
			firstWidth = runewidth.StringWidth(cell)
		}
		setRight = setRight && runewidth.StringWidth(cell) == firstWidth
		cells++
	}
	return margin, !setRight && (mayNest || 2*atMargin > cells)
}
