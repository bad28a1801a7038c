package evict

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

const (
	maxQuotedHeadings = 3
	maxQuoteBytes     = 110
)

// output digests what a program printed, as the reducers have marked it.
type output struct {
	page        *sheet.Sheet
	rows        []sheet.Row
	blocks      map[int]sheet.Block // Each failure, by its first line.
	passages    []passage
	failed      bool
	holdsSource bool
}

// A Run is what is known of a program's output besides its lines.
type Run struct {
	Key         string // It names the stored text.
	Failed      bool
	HoldsSource bool // Some lines may be a file's, whose error words say nothing of the run.
}

// DigestOutput returns the digest of a program's output, or of an excerpt of it.
func DigestOutput(page *sheet.Sheet, run Run) Digest {
	o := &output{page: page, blocks: map[int]sheet.Block{}, failed: run.Failed, holdsSource: run.HoldsSource}
	o.rows = splitRows(page.BareRows(sheet.Ticket{Key: run.Key}))
	for _, block := range page.Failures() {
		o.blocks[block.From] = block
	}
	o.passages = o.findPassages()
	return o
}

// splitRows gives each line of a row that holds several a row of its own, so that a preview can choose among them.
func splitRows(rows []sheet.Row) []sheet.Row {
	if !slices.ContainsFunc(rows, func(row sheet.Row) bool { return strings.Contains(row.Text, "\n") }) {
		return rows
	}
	var split []sheet.Row
	for _, row := range rows {
		for text := range strings.SplitSeq(row.Text, "\n") {
			row.Text = text
			split = append(split, row)
			row.Heads = false
		}
	}
	return split
}

// ShowsFailedRun reports whether a CI step on page failed, or a tool's verdict says that its run did.
// The exit status may not tell, as when a log is fetched or output goes through a pipe.
func ShowsFailedRun(page *sheet.Sheet) bool {
	// A log that came inside JSON is among the rows, but not among the page's lines.
	rows := page.BareRows(sheet.Ticket{Key: "key"})
	return len(page.FailedStepEnds()) > 0 || slices.ContainsFunc(rows, tellsOfFailure)
}

func tellsOfFailure(row sheet.Row) bool {
	isVerdict := row.Role == sheet.Verdict && !row.Marker
	return (isVerdict && lineclass.Alarming(row.Text)) || strings.HasPrefix(row.Text, "##[error]")
}

// Summary quotes the lines that best tell what the output held. It only quotes, so it can give no false verdict.
func (o *output) Summary() string {
	var quoted []int
	for _, p := range o.passages {
		if p.block && len(quoted) < maxQuotedHeadings {
			quoted = append(quoted, o.namingRow(p))
		}
	}
	if len(quoted) == 0 && o.failed {
		quoted = o.lastErrors()
	}
	if verdict := o.verdict(); verdict >= 0 {
		quoted = append(quoted, verdict)
	}
	if len(quoted) == 0 {
		quoted = o.ends()
	}
	slices.Sort(quoted)
	var lines []string
	for _, i := range slices.Compact(quoted) {
		text := sheet.Clip(undecorated(o.rows[i].Text), maxQuoteBytes)
		lines = append(lines, fmt.Sprintf("line %d: %s", o.page.Number(o.rows[i].Line), text))
	}
	return strings.Join(lines, "\n")
}

// undecorated returns a heading or a verdict without the rulers that pytest and others draw round it.
func undecorated(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, " _") || strings.HasSuffix(text, "__") || strings.HasSuffix(text, "==") {
		if inner := strings.Trim(text, "_="); strings.HasPrefix(inner, " ") {
			return strings.TrimSpace(inner)
		}
	}
	return text
}

// lastErrors returns the last two error lines up to where the run ended. The very last often only gives the status.
func (o *output) lastErrors() []int {
	var rows []int
	end := slices.Max(o.endings())
	for _, p := range slices.Backward(o.passages) {
		if p.head < end && !p.minor && len(rows) < 2 {
			rows = append(rows, p.head)
		}
	}
	return rows
}

// verdict returns the last verdict that speaks of a failure, or else the last of all, or else -1.
func (o *output) verdict() int {
	last := -1
	for i, row := range slices.Backward(o.rows) {
		if row.Role != sheet.Verdict || row.Marker || !strings.ContainsAny(strings.TrimSpace(row.Text), " \t") {
			continue
		}
		if lineclass.Alarming(row.Text) {
			return i
		}
		last = max(last, i)
	}
	return last
}

// ends returns the first and the last row that say anything.
func (o *output) ends() []int {
	const minBytes = 4
	says := func(row sheet.Row) bool {
		isOurs := row.Marker || o.page.IsHole(row.Line) || o.page.Referred(row.Line)
		return !isOurs && len(strings.Trim(row.Text, " \t\r-=+|{}[],")) >= minBytes
	}
	first := slices.IndexFunc(o.rows, says)
	if first < 0 {
		return nil
	}
	last := len(o.rows) - 1
	for !says(o.rows[last]) {
		last--
	}
	return []int{first, last}
}

// endings returns the row after the end of each step that failed, or after the end of the whole output.
func (o *output) endings() []int {
	var endings []int
	for _, line := range o.page.FailedStepEnds() {
		endings = append(endings, sort.Search(len(o.rows), func(i int) bool { return o.rows[i].Line > line }))
	}
	if len(endings) == 0 {
		return []int{len(o.rows)}
	}
	return endings
}
