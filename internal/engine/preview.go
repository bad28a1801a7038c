package engine

import (
	"strconv"
	"strings"

	"thresh/internal/evict"
	"thresh/internal/fold"
	"thresh/internal/sheet"
	"thresh/internal/shell"
)

const minPreviewBytes = 1024

// evict turns a form that is still too large into a stub and a preview.
func (s *shaper) evict(f form, text string, page *sheet.Sheet, stages []string) form {
	if !s.ensureKept(&f, text) {
		return f
	}
	if len(f.Targets) > 0 && s.hint.Prints&shell.Output != 0 {
		page = sheet.New(text) // a preview refers to nothing
		s.reduce(page)
	}
	// Under a low threshold the preview shrinks with the result, though never at a failure's expense.
	budget := s.previewBytes()
	if !page.Has(sheet.Failure) && !s.origin.Failed() {
		budget = min(budget, max(len(f.text)/2, minPreviewBytes))
	}
	evicted := s.preview(s.digest(text, page, f.key), f.key, evict.Stub{Bytes: int64(len(text)), Lines: page.Len()}, f.File, budget)
	if len(evicted.text) > len(f.text)*3/4 {
		return f
	}
	if shown := evicted.unseen.First - f.File.First; evicted.unseen.First > 0 && shown > 0 {
		evicted.Views = s.plain(strings.Join(strings.SplitAfterN(text, "\n", shown+1)[:shown], "")).Views
	}
	evicted.stages, evicted.failures = append(stages, evicted.stages...), f.failures
	return evicted
}

func (s *shaper) previewBytes() int {
	size := s.profile.Settings.PreviewBytes
	if s.generous {
		size = max(size, s.profile.Settings.StubMaxBytes) * (generosity - 1)
	}
	if s.limit > 0 {
		size = max(0, min(size, s.limit-s.profile.Settings.StubMaxBytes))
	}
	return size
}

// digest reads a program's output as reduced on page, and source as it is.
func (s *shaper) digest(text string, page *sheet.Sheet, key string) evict.Digest {
	d := evict.NewDigest(s.hint, s.previewBytes())
	if s.hint.Prints&shell.Output != 0 {
		for _, row := range page.Rows(sheet.Ticket{Key: key}) {
			d.Add(row)
		}
		return d
	}
	number := 0
	for line := range strings.Lines(text) {
		d.Add(sheet.Row{Line: number, Text: strings.TrimSuffix(line, "\n")})
		number++
	}
	return d
}

// stub describes a stored text. lines are those of its file, if it is a read.
func (s *shaper) stub(d evict.Digest, key string, stub evict.Stub, lines fold.Span) string {
	stub.Origin, stub.Summary = s.label, d.Summary()
	if lines.First > 0 && s.hint.Prints == shell.File {
		// The call above the stub has the whole path.
		names := strings.Split(s.hint.File, "/")
		stub.Origin = strings.Join(names[max(0, len(names)-3):], "/") + " " + sheet.Span(lines.First, lines.Last)
		if lines.First > 1 {
			stub.Origin += " (stored as 1-" + strconv.Itoa(stub.Lines) + ")"
		}
	}
	size := s.profile.Settings.StubMaxBytes
	return stub.Text(s.engine.stubTicket(s.profile, key), max(size/2, size-len(s.origin.Head)-len(s.origin.Tail)))
}

func (s *shaper) preview(d evict.Digest, key string, stub evict.Stub, lines fold.Span, budget int) form {
	f := form{key: key, stages: []string{"preview"}, cut: true, stub: s.stub(d, key, stub, lines)}
	preview, opening := "", 0
	if budget >= minShortenedBytes {
		preview, opening = d.Preview(sheet.Ticket{Key: key}, budget, s.generous)
	}
	f.text, f.File, f.Thinned = f.stub+preview, lines, s.hint.Gutter != fold.NoGutter && !s.hint.EveryNumber
	f.cuts = map[string]int{"not in the preview": max(0, stub.Lines-strings.Count(preview, "\n"))}
	if s.hint.Prints == shell.File && lines.First > 0 {
		f.unseen = fold.Span{First: lines.First + opening, Last: lines.Last}
	}
	return f
}
