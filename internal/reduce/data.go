package reduce

import (
	"slices"
	"strings"

	"thresh/internal/records"
	"thresh/internal/sheet"
)

// data holds the rows that reducers have found. How many can be shown is known only once all have run.
type data struct{ sets []dataSet }

func (d *data) add(set dataSet) { d.sets = append(d.sets, set) }

// mayHoldRows reports whether a text of at least minBytes is to be searched for rows.
// An excerpt lacks most of them, so those of a huge output are surveyed as it streams.
func (in Input) mayHoldRows(s *sheet.Sheet, minBytes int) bool {
	return !in.MayHoldSource && in.size >= minBytes && !s.IsExcerpt()
}

// A dataSet is rows that wait to be shown.
type dataSet interface {
	// sizes returns the bytes of their lines as printed, of their brief form, and that no sample could do without.
	sizes(s *sheet.Sheet) (printed, brief, least int)
	show(s *sheet.Sheet)
	showSample(s *sheet.Sheet, budget records.Budget)
}

// showData shows all rows in their brief form if the result then fits its room, and else samples them.
// Where the other lines leave too little room for a sample, the rows stay as printed, for a preview.
func showData(in Input, s *sheet.Sheet) bool {
	const markersBytes = 256 // The ticket and the engine's notes are not known here.
	sets := in.data.sets
	if len(sets) == 0 {
		return false
	}
	others, brief, least := in.size, 0, 0
	if in.size > in.Room {
		others = len(s.Render(sheet.Ticket{Key: "key"}))
	}
	for _, set := range sets {
		setPrinted, setBrief, setLeast := set.sizes(s)
		others, brief, least = others-setPrinted, brief+setBrief, least+setLeast
	}
	if others+brief <= in.Room || in.size <= in.Room {
		for _, set := range sets {
			set.show(s)
		}
		return false
	}
	room := in.Room - others - markersBytes
	if room-least < in.Room/4 {
		for _, set := range sets {
			if document, ok := set.(*documentData); ok && hasText(document.parts) {
				document.show(s) // A preview can then pick from the lines of its texts.
			}
		}
		return false
	}
	// A small set beside a large one stays whole.
	fair := room / (2 * len(sets))
	sets = slices.DeleteFunc(sets, func(set dataSet) bool {
		_, size, _ := set.sizes(s)
		if size <= fair {
			set.show(s)
			room, brief = room-size, brief-size
		}
		return size <= fair
	})
	for _, set := range sets {
		_, size, least := set.sizes(s)
		set.showSample(s, records.BudgetFor(size, room*size/brief-least))
	}
	return true
}

// lineData is rows that stand one on a line.
type lineData struct {
	set         *records.Set
	form        records.Form
	from, to    int // A table's header is before its first row, and its border after the last.
	takesLabels bool
}

// frame returns a table's header and rulers, which its heading replaces.
func (d *lineData) frame() []int {
	var lines []int
	for i := d.from; i < d.set.Rows[0].At; i++ {
		lines = append(lines, i)
	}
	for i := d.set.Rows[len(d.set.Rows)-1].At + 1; i < d.to; i++ {
		lines = append(lines, i)
	}
	return lines
}

func (d *lineData) sizes(s *sheet.Sheet) (printed, brief, least int) {
	for n, row := range d.set.Rows {
		printed += len(row.Text) + 1
		if n > 0 && !d.adjoins(s, n) {
			least += records.GapBytes // Each other line splits a gap in two.
		}
	}
	for _, i := range d.frame() {
		printed += bytesIn(s, i, i+1)
	}
	return printed, d.form.Size(), least
}

// adjoins reports whether nothing but blank lines stands between row n and the row before.
func (d *lineData) adjoins(s *sheet.Sheet, n int) bool {
	for i := d.set.Rows[n-1].At + 1; i < d.set.Rows[n].At; i++ {
		if strings.TrimSpace(s.Line(i)) != "" {
			return false
		}
	}
	return true
}

func (d *lineData) show(s *sheet.Sheet) { d.showForm(s, d.form) }

func (d *lineData) showForm(s *sheet.Sheet, form records.Form) {
	for _, i := range d.frame() {
		s.Omit(i)
	}
	headed := false
	for n, row := range d.set.Rows {
		if d.takesLabels && takesLabel(s, row.At) {
			s.Rewrap(row.At)
		}
		isTable := !d.takesLabels
		if form.Rows[n] == row.Text && !isTable {
			continue
		}
		if !headed {
			s.Insert(row.At, strings.Join(form.Heading, "\n"))
			headed = true
		}
		s.Reformat(row.At, form.Rows[n])
	}
}

func (d *lineData) showSample(s *sheet.Sheet, budget records.Budget) {
	sample := d.set.Sample(d.form, budget)
	if !slices.Contains(sample.Rows, "") {
		d.showColumns(s, sample)
		return
	}
	// The rows that are left out stay as printed under their markers.
	form := records.Form{Heading: sample.Heading, Rows: slices.Clone(sample.Rows)}
	for n, row := range d.set.Rows {
		if form.Rows[n] == "" && d.takesLabels {
			form.Rows[n] = row.Text
		} else if form.Rows[n] == "" {
			form.Rows[n] = d.form.Rows[n]
		}
	}
	d.showForm(s, form)
	summary := rowsOf(sample.Summary)
	for from, to := range records.Gaps(sample.Rows) {
		for n := from + 1; n <= to; n++ {
			if n < to && d.adjoins(s, n) {
				continue
			}
			first, end, what := d.set.Rows[from].At, d.set.Rows[n-1].At+1, sheet.Count(n-from, "row")
			if summary != nil && bytesIn(s, first, end) > 2*records.GapBytes {
				s.Retell(first, end, what+" left out", summary)
				summary = nil
			} else {
				s.Collapse(first, end, what)
			}
			from = n
		}
	}
}

// showColumns shows a sample that has every row, but not every column.
func (d *lineData) showColumns(s *sheet.Sheet, sample records.Sample) {
	for _, i := range d.frame() {
		s.Drop(i, "table headers")
	}
	sample.Rows[0] = strings.Join(slices.Concat(sample.Summary, sample.Heading, sample.Rows[:1]), "\n")
	for n, row := range d.set.Rows {
		s.Trim(row.At, sample.Rows[n], sample.Omits)
	}
}

func rowsOf(lines []string) []sheet.Row {
	rows := make([]sheet.Row, len(lines))
	for i, line := range lines {
		rows[i] = sheet.Row{Text: line, Role: sheet.Content}
	}
	return rows
}
