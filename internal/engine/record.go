package engine

import (
	"crypto/sha256"
	"encoding/hex"

	"thresh/internal/call"
	"thresh/internal/fold"
	"thresh/internal/shell"
)

// The types in this file are a conversation's log as it stands on disk (docs/store.md).
// Logs that users have stored must keep opening, so a field's JSON name never changes its meaning.

// An event is one line of the log. Only one of its groups of fields is set.
type event struct {
	Result  *resultRecord `json:"result,omitempty"`
	Request *request      `json:"request,omitempty"`

	// The result with this id was given a new form.
	ID       string `json:"id,omitempty"`
	Replaced *Shown `json:"replaced,omitempty"`

	Toggled []string `json:"toggled,omitempty"` // These results left the context, or came back.
	Queued  []string `json:"queued,omitempty"`  // The model asked to evict these.
	Forget  bool     `json:"forget,omitempty"`  // Nothing shown so far is visible any more.

	fact
}

// A callRecord is as much of a tool call as it takes to shorten its result again.
type callRecord struct {
	ID         string        `json:"id"`
	Tool       call.Kind     `json:"tool"`
	Name       string        `json:"name,omitempty"`
	Command    string        `json:"command,omitempty"`
	Path       string        `json:"path,omitempty"`
	Exit       *int          `json:"exit,omitempty"`
	Head       string        `json:"head,omitempty"`
	Tail       string        `json:"tail,omitempty"`
	Unnumbered bool          `json:"unnumbered,omitempty"`
	Offset     int           `json:"offset,omitempty"`
	Workdir    string        `json:"workdir,omitempty"`
	MayHold    shell.Content `json:"mayHold,omitempty"`
}

func recordOf(o Origin) callRecord { return callRecord(o) }

func (r callRecord) origin() Origin { return Origin(r) }

func (r callRecord) failed() bool { return r.Exit != nil && *r.Exit != 0 }

// wrap puts the host's own lines back around text.
func (r callRecord) wrap(text string) string { return r.Head + text + r.Tail }

// A resultRecord is a call, what its result held, and the form in which the model got it.
type resultRecord struct {
	callRecord
	Shown
	Label    string        `json:"label,omitempty"`  // It names the call for people.
	Prints   shell.Content `json:"prints,omitempty"` // The kinds of content that the call prints.
	Before   int           `json:"before,omitempty"` // The tokens that the host would have shown.
	Pinned   bool          `json:"pinned,omitempty"` // It is never evicted.
	Cut      string        `json:"cut,omitempty"`    // If it was cut, a fingerprint of the call and its output.
	Failures []string      `json:"failures,omitempty"`
	Written  []fold.View   `json:"written,omitempty"`

	File   string    `json:"file,omitempty"`  // The one file that it read or changed.
	Lines  fold.Span `json:"lines,omitzero"`  // The lines of File that it read.
	Unseen fold.Span `json:"unseen,omitzero"` // The part of Lines that the model was not shown.
	Stamp  string    `json:"stamp,omitempty"` // File's size and time when it was read.
	Names  []string  `json:"names,omitempty"` // Without a File, the base names of the files that the call mentions.

	Turn int `json:"turn,omitempty"` // How many requests came before it.
	At   int `json:"at,omitempty"`   // How many tokens had entered the context before it, evicted ones included.
}

// Shown is the form in which a result stands in the context.
type Shown struct {
	Key     string      `json:"key,omitempty"`
	Sum     string      `json:"sum,omitempty"`
	Tokens  int         `json:"tokens,omitempty"`
	Short   bool        `json:"short,omitempty"`
	Views   []fold.View `json:"views,omitempty"`
	Targets []string    `json:"targets,omitempty"`
	Marks   []string    `json:"marks,omitempty"`
	Thinned bool        `json:"thinned,omitempty"`
	Stub    string      `json:"stub,omitempty"`
	Evicted bool        `json:"evicted,omitempty"`
	Text    string      `json:"text,omitempty"` // Only a replacement keeps its text.
}

func shownAs(f form, text string, tokens int) Shown {
	return Shown{
		Key: f.key, Sum: sum(text), Tokens: tokens, Short: len(f.stages) > 0,
		Views: f.Views, Targets: f.Targets, Marks: f.Marks, Thinned: f.Thinned, Stub: f.stub,
	}
}

// sum is the checksum by which a host and the engine agree on what a result's text is.
func sum(text string) string {
	hash := sha256.Sum256([]byte(text))
	return hex.EncodeToString(hash[:8])
}

// A request is what Step was told of one model request.
type request struct {
	Tokens  int  `json:"tokens"`
	Evicted int  `json:"evicted"`
	Window  int  `json:"window,omitempty"`
	Frozen  bool `json:"frozen,omitempty"`
}
