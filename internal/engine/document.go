package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"thresh/internal/fold"
	"thresh/internal/page"
	"thresh/internal/sheet"
	"thresh/internal/shell"
)

const (
	// A smaller document is not worth the risk that its markup was wanted.
	minDocumentBytes = 1500
	// With more than this around it, a document is only a part of some program's output, which the reducers handle.
	maxAroundBytes = 8 << 10
	// The list of sections that a long document goes on with takes at most this share of the room.
	contentsShare = 8
	headingBytes  = 80
)

// shapeDocument shows a web page, a browser's snapshot or a notebook in its brief form, unless it is wanted as source.
func (s *shaper) shapeDocument(text string) (form, bool) {
	if len(text) < minDocumentBytes || s.pinned || s.hint.Ranged || s.hint.Prints&(shell.Output|shell.File) == 0 {
		return form{}, false
	}
	tooLarge := len(text) > s.threshold()
	if s.hint.Prints == shell.File && !tooLarge && !isSavedSnapshot(s.hint.File) {
		return form{}, false // nothing need be parsed to know that this stays exact
	}
	brief, ok := page.Read(s.withoutGutter(text))
	isWhole := len(brief.Before)+len(brief.After) <= maxAroundBytes
	if !ok || !isWhole || slices.Contains(s.profile.Settings.DisabledReducers, string(brief.Kind)) {
		return form{}, false
	}
	if s.staysExact(brief.Kind, tooLarge) {
		s.hint.Prints |= shell.File // so no reducer takes its lines for a log's either
		return form{}, false
	}
	f := form{stages: []string{string(brief.Kind)}}
	if !s.ensureKept(&f, text) {
		return form{}, false
	}
	marker := s.engine.ticket(s.profile, f.key).Marker(brief.Note) + "\n"
	// Tags or escapes may have split a secret, so that only the brief form shows it for one.
	body := s.mask(brief.Text)
	room := s.threshold() - len(brief.Before) - len(marker) - len(brief.After)
	f.text = brief.Before + marker + s.opening(body, room) + brief.After
	if len(f.text) > s.threshold() || !newGuard(text).offer(f.text, cutGain) {
		return form{}, false
	}
	f.omitted = map[string]int{"markup": max(0, strings.Count(text, "\n")-strings.Count(f.text, "\n"))}
	if s.hint.Prints == shell.File {
		f.File = fold.Look(text, s.hint).File
		f.unseen = f.File // the file cannot be written back from its brief form
	} else if brief.Kind == page.Snapshot && s.hint.Refers() {
		s.referToEarlier(&f, text)
	}
	return f, true
}

// referToEarlier lets the parts of a snapshot that have not changed point to an earlier one.
func (s *shaper) referToEarlier(f *form, source string) {
	lines := sheet.New(f.text)
	for i := range lines.Len() {
		role := sheet.Source
		if strings.HasPrefix(lines.Line(i), sheet.MarkerPrefix) {
			role = sheet.Verdict
		}
		lines.Mark(i, i+1, role)
	}
	f.text, f.Folded = fold.Output(lines, s.hint, s.referable(f.key))
	f.stages = stagesOf(*f, source, f.stages)
	s.giveHandle(f, source, lines)
}

// staysExact tells a document that is wanted as source from one that is wanted for what it says.
func (s *shaper) staysExact(kind page.Kind, tooLarge bool) bool {
	isFile := s.origin.Path != "" || (s.hint.Prints&shell.Source != 0 && s.origin.Tool == Bash)
	switch {
	case isFile && !tooLarge:
		return kind != page.Snapshot || !isSavedSnapshot(s.hint.File)
	case kind == page.Snapshot:
		return false
	case isFile && kind == page.HTML:
		// Of a large page that someone wrote, an outline with line numbers serves an edit better than its text does.
		return !shell.Downloads(s.pipelines) && !isBuiltOrSaved(s.hint.File)
	case tooLarge:
		return false
	case s.origin.Tool == Bash:
		return s.generous || !shell.Browses(s.pipelines)
	}
	return s.generous || s.hint.Prints != shell.Output
}

func isSavedSnapshot(file string) bool { return strings.Contains(file, ".playwright-") }

// isBuiltOrSaved reports whether a page lies where tools put what they make or fetch.
func isBuiltOrSaved(file string) bool {
	folders := strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '\\' })
	isOutput := func(folder string) bool {
		return slices.Contains([]string{
			"_build", "_site", "build", "dist", "target", "coverage", "htmlcov", "node_modules", "share", "Downloads",
		}, folder)
	}
	return path.Dir(file) == "/tmp" || slices.ContainsFunc(folders, isOutput)
}

// withoutGutter takes the host's line numbers off a read.
func (s *shaper) withoutGutter(text string) string {
	if number, _ := fold.SplitGutter(text); s.hint.Gutter == fold.NoGutter || number != 1 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for line := range strings.Lines(text) {
		_, body := fold.SplitGutter(strings.TrimSuffix(line, "\n"))
		b.WriteString(body)
		b.WriteByte('\n')
	}
	return b.String()
}

// opening returns as much of a document's text as fits in room. The text is then stored under a key of its own,
// so that the rest comes back as text too, and not as markup.
func (s *shaper) opening(text string, room int) string {
	const markerBytes = 200
	if len(text) <= room {
		return text
	}
	key := s.keep(text)
	if key == "" || room < minPreviewBytes {
		return text
	}
	shown := text[:room-room/contentsShare-markerBytes]
	shown = shown[:strings.LastIndexByte(shown, '\n')+1]
	first := strings.Count(shown, "\n") + 1
	var contents strings.Builder
	number := first
	for line := range strings.Lines(text[len(shown):]) {
		if page.IsHeading(line) {
			fmt.Fprintf(&contents, "%d: %s\n", number, sheet.Clip(strings.TrimSpace(line), headingBytes))
		}
		number++
	}
	what := "the text goes on in " + sheet.Span(first, number-1)
	headings := contents.String()[:min(contents.Len(), room/contentsShare)]
	headings = headings[:strings.LastIndexByte(headings, '\n')+1]
	if headings != "" {
		what += ", whose next headings follow"
	}
	return shown + s.engine.ticket(s.profile, key).Marker(what) + "\n" + headings
}
