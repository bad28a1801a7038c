package reduce

import (
	"slices"

	"thresh/internal/code"
	"thresh/internal/lineclass"
	"thresh/internal/records"
	"thresh/internal/sheet"
)

// findBlocks finds records of several lines each. While they fit they are left to other reducers, since YAML
// or XML may be a file's text. Past that they become a table, so that no sample parts a value from its record.
func findBlocks(in Input, s *sheet.Sheet) bool {
	table, ok := readBlocks(s)
	if !ok {
		return false
	}
	for i := table.From; i < table.To; i++ {
		if !s.Free(i) || s.Label(i) != "" {
			return false
		}
	}
	if in.size <= in.Room {
		in.data.holdsTable = true
		return false
	}
	s.Mark(table.From, table.To, sheet.Content)
	in.data.add(&blockData{table, table.Brief()})
	return true
}

func readBlocks(s *sheet.Sheet) (records.Table, bool) {
	lines := make([]string, s.Len())
	for i := range lines {
		lines[i] = s.Line(i)
	}
	return records.Blocks(lines)
}

func holdsBlocks(s *sheet.Sheet) bool {
	_, ok := readBlocks(s)
	return ok
}

// IsData reports whether a text is mostly records or a log's lines, and no program.
func IsData(text string) bool {
	table, lines := records.Bulk(text)
	if table != nil {
		_, isCode := code.Find(sheet.New(text))
		return !isCode
	}
	timed := 0
	for _, line := range lines {
		if lineclass.StartsWithTime(line) {
			timed++
		}
	}
	return 2*timed > len(lines)
}

// blockData is records of several lines that wait to be shown.
type blockData struct {
	records.Table
	form records.Form
}

func (d *blockData) sizes(s *sheet.Sheet) (printed, brief, least int) {
	return bytesIn(s, d.From, d.To), d.form.Size() + markersBytes, 0
}

func (d *blockData) logTokens() int { return 0 }

func (d *blockData) show(s *sheet.Sheet) {
	s.Retell(d.From, d.To, "records shown as one row each", rowsOf(slices.Concat(d.form.Heading, d.form.Rows)))
}

func (d *blockData) showSample(s *sheet.Sheet, budget records.Budget) {
	s.Retell(d.From, d.To, "a sample of records, shown as one row each", rowsOf(d.Sample(d.form, budget).Lines()))
}
