package engine

import (
	"iter"
	"slices"
	"strings"

	"thresh/internal/fold"
	"thresh/internal/reduce"
	"thresh/internal/sheet"
	"thresh/internal/shell"
)

const (
	// A smaller result is left alone.
	minShortenedBytes = 160
	// A smaller result is never evicted, and so need not be stored unless it is cut.
	minEvictableBytes = 600
	// A call that is repeated after a cut gets this many times the usual room.
	generosity = 4
	// A larger output will be evicted, whatever it repeats.
	maxSettledBytes = 256 << 10
)

// A form is what a text became.
type form struct {
	fold.Folded
	text     string
	key      string // of the stored text, if there is one
	stages   []string
	cuts     map[string]int
	failures []string
	cut      bool      // something was left out or referred to
	stub     string    // if it was evicted on entry
	unseen   fold.Span // and the lines of its file that the preview lacks
	passed   bool      // it went straight through, and text is empty

	fingerprint string
	again       bool
}

// A shaper takes screened, masked text through the rest of the pipeline.
type shaper struct {
	engine    *Engine
	profile   *profile
	origin    Origin
	hint      fold.Hint
	pipelines []shell.Pipeline
	label     string
	limit     int         // the host's, if it has one
	earlier   []*entry    // what may be referred to,
	written   []fold.View // with the call's own text
	session   bool        // the result may be evicted later
	pinned    bool        // it is never evicted
	generous  bool        // nothing is cut that fits
}

func (e *Engine) shaper(p *profile, o Origin) shaper {
	s := shaper{engine: e, profile: p, origin: o}
	s.hint, s.pipelines = hintOf(o)
	s.hint.EveryNumber = p.Settings.NumberEveryLine
	return s
}

// threshold is the size past which a result is evicted, rather than left for the host to cut.
func (s *shaper) threshold() int {
	size := s.profile.Settings.MaskThresholdBytes
	if s.generous {
		size = max(size, s.profile.Settings.PreviewBytes) * generosity
	}
	if s.limit > 0 {
		size = min(size, s.limit)
	}
	return size
}

// keep stores text, and returns "" if it cannot or may not.
func (s *shaper) keep(text string) string {
	if !s.profile.Settings.PersistOriginal {
		return ""
	}
	key, err := s.profile.store.Put(text)
	if err != nil {
		return ""
	}
	return key
}

// shape returns the shortest form that keeps the promises. If a stage fails, that is text itself.
func (s *shaper) shape(text string) (f form) {
	defer func() {
		if recover() != nil {
			f = form{text: text}
		}
	}()
	return s.attempt(text)
}

func (s *shaper) attempt(text string) form {
	if len(text) < minShortenedBytes && !s.hint.Confirms {
		return s.unshortened(text)
	}
	if f, ok := s.shapeDocument(text); ok {
		return f
	}
	f := form{text: text}
	if s.session && len(text) >= minEvictableBytes {
		f.key = s.keep(text)
	}
	page := sheet.New(text)
	stages := s.reduce(page)
	f.failures = fold.FailureNames(page)
	if last := s.lastRun(); last != nil {
		fold.CompareRuns(page, last.Failures, s.passed())
	}

	// A program's output is compared with earlier ones as it will be shown, so it is folded last.
	foldsLast := s.hint.Prints == shell.Output && !s.whole()
	visible := s.visible(f.key)
	if foldsLast {
		fold.Apply(page, s.hint, nil)
	} else {
		f.Folded = fold.Apply(page, s.hint, visible)
	}
	best := newGuard(text)
	best.offer(page.Render(sheet.Ticket{}), relayGain)
	ticket := s.offerCut(best, page, &f)
	declined := false
	if foldsLast && len(best.text) <= maxSettledBytes {
		settled := page.Settle(ticket)
		f.Folded = fold.Output(settled, s.hint, visible)
		declined = !best.offer(settled.Render(sheet.Ticket{}), relayGain)
	}
	// The views must be of what is shown, so those of a folding that was not taken are made anew.
	if f.text = best.text; declined || f.text == text {
		f.Folded = s.plain(f.text)
	}

	switch {
	case f.text == text:
	case len(f.Targets) > 0:
		f.stages, f.cut = append(stages, "repeats"), true
	case len(stages) == 0:
		f.stages = []string{"layout"}
	default:
		f.stages = stages
	}
	if f.cuts != nil && s.hint.Prints == shell.File {
		f.unseen = f.File // something was cut, so the file cannot be written back whole
	}
	if len(f.text) > s.threshold() && !s.pinned && (!s.hint.Ranged || s.limit > 0 && len(f.text) > s.limit) {
		return s.evict(f, text, page, stages)
	}
	return f
}

// whole reports whether every line is to be shown here.
func (s *shaper) whole() bool { return s.generous || s.pinned }

// visible yields what the result may refer to. A reference must be able to become whole again, which takes a stored text.
func (s *shaper) visible(key string) iter.Seq2[string, *fold.View] {
	if key == "" || s.whole() || !s.profile.Settings.FoldRepeats {
		return nil
	}
	return visibleViews(s.origin.ID, s.written, s.earlier)
}

func (s *shaper) unshortened(text string) form {
	if !s.session || !fits(text) {
		return form{text: text}
	}
	return form{text: text, Folded: s.plain(text)}
}

// plain returns the views of a text that passes as it is.
func (s *shaper) plain(text string) fold.Folded {
	folded := fold.Apply(sheet.New(text), s.hint, nil)
	return fold.Folded{Views: folded.Views, File: folded.File}
}

func (s *shaper) reduce(page *sheet.Sheet) []string {
	if s.hint.KeepBlobs = s.whole() || s.hint.Ranged; s.whole() {
		return nil
	}
	if s.hint.Prints&(shell.Output|shell.Diff) != 0 {
		in := reduce.Input{
			Line: s.origin.Command, Pipelines: s.pipelines, MayHoldSource: s.hint.Prints&shell.Source != 0,
			Disabled: s.profile.Settings.DisabledReducers, Filters: s.profile.filters,
			Room: s.threshold(), Mask: s.profile.mask,
		}
		if s.origin.Exit != nil {
			in.Exit = *s.origin.Exit
		}
		return reduce.Apply(in, page)
	} else if s.readsLog() && reduce.CutLogTimes(page) {
		return []string{"timestamps"}
	}
	return nil
}

// readsLog reports whether the command prints a range of a log.
func (s *shaper) readsLog() bool {
	return s.hint.Prints&shell.File != 0 && !slices.Contains(s.profile.Settings.DisabledReducers, "timestamps") && s.namesLog()
}

func (s *shaper) namesLog() bool {
	return slices.ContainsFunc(slices.Concat(s.pipelines...), func(c shell.Command) bool { return slices.ContainsFunc(c.Args, shell.IsLog) })
}

// lastRun returns the last result of the same command, if it is in view and named any failure.
func (s *shaper) lastRun() *entry {
	const lookBack = 200
	if len(s.pipelines) == 0 || s.hint.Prints&shell.Output == 0 {
		return nil
	}
	for _, e := range slices.Backward(s.earlier[max(0, len(s.earlier)-lookBack):]) {
		if e.Command == s.origin.Command && e.Workdir == s.origin.Workdir {
			if e.Gone || len(e.Failures) == 0 {
				return nil
			}
			return e
		}
	}
	return nil
}

// passed reports whether the exit status is 0 and is the tool's own, which a pipe, ";" or "||" would hide.
func (s *shaper) passed() bool {
	return s.origin.Exit != nil && *s.origin.Exit == 0 && !strings.ContainsAny(strings.TrimSpace(s.origin.Command), "|;\n")
}
