package engine

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"thresh/internal/ledger"
	"thresh/internal/search"
	"thresh/internal/shell"
	"thresh/internal/tokens"
)

const (
	// A result past either limit is not held in memory: it is stored as it comes, and evicted.
	maxHeldBytes, maxHeldLines = 2 << 20, 60_000
	// A command that is longer is not kept, so its result cannot be shortened again.
	maxKeptCommand = 2000
)

// A Report says what became of a result.
type Report struct {
	Text          string // what the model should see, with the call's head and tail
	Changed       bool   // from the call's own
	Key           string
	Stages        []string       // the reducers and other stages that shaped it
	Cuts          map[string]int // lines out of view, by what they were
	Before, After int            // estimated tokens
}

// A job is one result on its way through the pipeline.
type job struct {
	shaper
	call         Call
	conversation *conversation // nil without a session
	masking      masking
	verbatim     bool   // it is only masked
	original     string // the host's own text, with its envelope and its secrets
	baseline     string // what the host would have shown
}

func (e *Engine) begin(call Call) *job {
	original := call.Whole()
	completeResult(&call)
	p := e.scoped(call.Scope)
	c := e.conversation(call.Scope)
	m := e.maskingOf(p, c, &call)
	m.maskOrigin(&call.Origin)
	j := &job{shaper: e.shaper(p, call.Origin), call: call, original: original, conversation: c, masking: m}
	labelled := call.Origin
	labelled.Command = withoutFedText(call.Command, "…")
	j.label, j.session, j.limit = labelOf(labelled), call.Session != "", call.Limit
	j.pinned = isOurs(&call) || call.Retrieved || call.MaskOnly || j.hint.Recall != nil || isInstruction(&call, j.hint)
	j.verbatim = call.MaskOnly || j.hint.Off || excluded(p.Settings.ExcludeCommands, j.pipelines) ||
		j.pinned && call.Tool != Read || j.conversation != nil && j.conversation.off
	if c := j.conversation; c != nil {
		c.forgetAfterPause(call.ClearsAfter)
		j.place()
		j.follow(c, j.entriesBefore())
		j.refers = j.refers && !call.Blind && len(call.Command) <= maxKeptCommand
	}
	return j
}

// shortest returns the shortest form of a result that the host has in hand.
func (j *job) shortest() form {
	call := j.call
	if j.verbatim {
		return j.uncut()
	}
	whole, closeAll, err := openParts(call)
	if err != nil {
		call.Full = nil // The spill file has gone, so the host's text is all there is.
		whole, closeAll = strings.NewReader(call.Output), func() {}
	}
	defer closeAll()
	if len(call.Full) == 0 && fits(call.Output) {
		return j.shorten(j.clean(call.Output), len(call.Output))
	}
	f, err := j.read(whole, func() *int { return call.Exit }, nil)
	// Without the store, what the host would have shown is better than all of a huge text.
	hugeAndUnstored := f.key == "" && len(f.text) > max(len(call.Output), j.threshold())
	if err != nil || hugeAndUnstored {
		return j.uncut()
	}
	return f
}

// uncut returns the host's own text, only screened and masked.
func (j *job) uncut() form { return j.unshortened(j.clean(j.call.Output)) }

func fits(text string) bool {
	return len(text) <= maxHeldBytes && (len(text) <= maxHeldLines || strings.Count(text, "\n") <= maxHeldLines)
}

func openParts(call Call) (whole io.Reader, closeAll func(), err error) {
	if len(call.Full) == 0 {
		return strings.NewReader(call.Output), func() {}, nil
	}
	var readers []io.Reader
	var files []*os.File
	closeAll = func() {
		for _, file := range files {
			_ = file.Close()
		}
	}
	for _, part := range call.Full {
		if readers = append(readers, strings.NewReader(part.Text)); part.File == "" {
			continue
		}
		file, err := os.Open(part.File)
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		files, readers = append(files, file), append(readers, file)
	}
	return io.MultiReader(readers...), closeAll, nil
}

// Stream shortens output of any size, in flat memory, and writes what the model should see to w.
// exit is called after output's end. Report.Text lacks what had to pass straight through.
func (e *Engine) Stream(call Call, output io.Reader, exit func() *int, w io.Writer) (Report, error) {
	j := e.begin(call)
	f, err := j.read(output, exit, w)
	if err != nil {
		return Report{}, err
	}
	report := j.finish(f, j.call.Wrap(f.text))
	_, err = io.WriteString(w, report.Text)
	return report, err
}

// noteBaseline takes what the host would have shown of output.
func (j *job) noteBaseline(output string) {
	j.baseline = j.withinLimit(output)
	if j.call.Notice > 0 {
		j.baseline = output[:min(len(output), j.call.Notice)]
	}
}

// withinLimit returns as much of text as the host shows. An adapter that names no limit has already applied it.
func (j *job) withinLimit(text string) string {
	if j.call.Limit == 0 && j.call.Output != "" {
		return text
	}
	return text[:min(len(text), cmp.Or(j.call.Limit, j.profile.Settings.HostLimitBytes))]
}

// finish records that the model got a result in the form f. shown is its text, with all that the host put around it.
func (j *job) finish(f form, shown string) Report {
	r := Report{Text: shown, Key: f.key, Stages: f.stages, Cuts: f.omitted}
	j.masking.remember()
	r.Before, r.After = j.measure(f, shown)
	if len(f.stages) > 0 && f.key != "" {
		_ = j.profile.store.PutShown(f.key, sum(r.Text), f.text) // only `thresh show` misses it
	}
	again := j.noticeAgain(f)
	if j.conversation != nil {
		j.remember(f, r)
		j.notePartialRead(f)
	}
	record := ledger.Record{
		Kind: ledger.Result, Session: j.call.Session, Before: r.Before, After: r.After, Tool: string(j.call.Tool),
		Label: j.label, Reducer: strings.Join(f.stages, "+"), Key: f.key, Cut: f.fingerprint, Again: again,
	}
	if key, request := recalled(j.hint.Recall); j.hint.Recall != nil {
		j.conversation.noteRetrieved(key, request, search.PageOf(f.text))
		if !j.recallIsBooked(key) {
			record.Kind, record.Before, record.Key = ledger.Retrieval, 0, key
		}
	}
	if !isOurs(&j.call) { // Call has booked it
		j.engine.book(j.profile, record)
	}
	return r
}

// measure estimates the tokens that the host would have shown of a result, and those that it did show.
func (j *job) measure(f form, shown string) (before, after int) {
	before = tokens.Estimate(j.baseline)
	stillNotice := j.call.Notice > 0 && len(f.stages) == 0
	if f.passed || f.text == j.baseline || shown == j.original || stillNotice {
		return before, before
	}
	after = tokens.Estimate(j.withinLimit(f.text))
	if proposed := j.call.Wrap(f.text); shown != proposed {
		after += tokens.Estimate(shown) - tokens.Estimate(proposed)
	}
	return before, after
}

func (j *job) remember(f form, r Report) {
	c := j.conversation
	e := &resultRecord{
		callRecord: recordOf(j.call.Origin), Label: j.label, File: j.hint.File, Prints: j.hint.Prints,
		Turn: c.turn, At: c.grown, Before: r.Before, Pinned: j.pinned, Fingerprint: f.fingerprint,
		Lines: f.File, Unseen: f.unseen, Failures: f.failures,
	}
	if isOurs(&j.call) || j.hint.Recall != nil {
		e.Before = 0 // without thresh there would have been no such call
	}
	if e.File == "" || filepath.Ext(e.File) == ".md" && j.call.Tool != Read {
		e.Names = fileNames(&j.call, j.masking.Masker)
	}
	if j.call.ClearsAfter > 0 {
		e.Time = time.Now().Unix()
	}
	// The sum keeps two scripts that differ only in such a text from passing for one command.
	e.Command = withoutFedText(e.Command, j.subject)
	if len(e.Command) > maxKeptCommand {
		e.Command = ""
	}
	if e.Prints == shell.File && f.key != "" && e.File != "" {
		e.Stamp = stamp(j.call.Cwd, e.File)
	}
	if j.call.Blind {
		f.Views, f.handle = nil, ""
	}
	e.Shown = shownAs(f, r.Text, r.After)
	j.noteForLater(e, f)
	j.keepRetrieved(e, f.text)
	c.record(event{Result: e})
}

// forgetAfterPause ends references to the results so far, if the last one came longer ago than pause.
func (c *conversation) forgetAfterPause(pause time.Duration) {
	if pause == 0 || len(c.entries) == 0 {
		return
	}
	if last := c.entries[len(c.entries)-1]; !last.Gone && time.Since(time.Unix(last.Time, 0)) >= pause {
		c.record(event{Forget: true})
	}
}
