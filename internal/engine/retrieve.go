package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"thresh/internal/fold"
	"thresh/internal/ledger"
	"thresh/internal/search"
	"thresh/internal/sheet"
	"thresh/internal/store"
	"thresh/internal/tokens"
)

const (
	pageBytes    = 32_000 // with its notes, below the size at which a result is evicted
	grepContext  = 2
	maxAncestors = 16
	maxSearched  = 500 // texts, the newest first
)

// StoredText returns the text under key, for searching. name is shown above its matches.
func StoredText(s store.Store, key, name string) search.Text {
	return search.Text{Name: name, Open: func() (io.ReadCloser, error) { return s.Open(key) }}
}

// Heading names a text among several that are searched.
func Heading(key, label string) string {
	return sheet.Ticket{Key: key}.Marker(sheet.Clip(strings.Join(strings.Fields(label), " "), 100))
}

func (e *Engine) retrieve(p *profile, call ToolCall, arguments gjson.Result) (key, answer string, err error) {
	key = strings.TrimSpace(arguments.Get("key").String())
	key = cmp.Or(sheet.KeyIn(key), key)
	request := search.Request{
		Lines: arguments.Get("lines").String(), Grep: arguments.Get("grep").String(), Context: grepContext,
		Query: arguments.Get("query").String(), JSON: arguments.Get("json").String(),
		Rows: arguments.Get("rows").String(),
	}
	c := e.conversation(call.Scope)
	var texts []search.Text
	var source *entry
	switch {
	case key != "":
		if source = e.owner(c, key); source == nil && c != nil && !p.Settings.ShareKeys && p.store.Has(key) {
			return "", "", fmt.Errorf("%s belongs to another conversation, and one conversation cannot read another's results "+
				"unless the user sets shareKeys; run the command again instead", key)
		}
		texts = []search.Text{StoredText(p.store, key, "")}
	case request.Grep == "" && request.Query == "":
		return "", "", errors.New("give key, the word after \"[thresh\" in a marker")
	case c == nil:
		if texts, err = RecentTexts(p.store, p.project); err != nil {
			return "", "", err
		}
	default:
		texts = c.texts(p.store)
	}

	page := max(1, int(arguments.Get("page").Int()))
	request.Lines = source.storedLines(request)
	found, err := request.Page(page, cmp.Or(call.PageBytes, pageBytes), e.Remasked(call.Scope, texts...)...)
	if err != nil {
		return "", "", err
	}
	answer = found.Text
	c.noteRetrieved(key, request, found.LinesBefore, answer)
	var notes []string
	if found.More {
		notes = append(notes, fmt.Sprintf("[page %d; for more, repeat this call with page %d]", page, page+1))
	}
	if source != nil && source.Stamp != "" && source.Stamp != stamp(call.Cwd, source.File) {
		notes = append(notes, "["+source.File+" has changed since this was read; read it again for its present text]")
	}
	if len(notes) > 0 {
		answer = strings.TrimSuffix(answer, "\n") + "\n" + strings.Join(notes, "\n")
	}
	return key, answer, nil
}

// owner returns the newest result with key in a conversation or its ancestors.
func (e *Engine) owner(c *conversation, key string) *entry {
	for depth := 0; c != nil && depth < maxAncestors; depth++ {
		for _, en := range slices.Backward(c.entries) {
			if en.Key == key {
				return en
			}
		}
		if c.parent == "" {
			break
		}
		c = e.loadConversation(c.parent) // not the one in memory, which may be in use
	}
	return nil
}

func (c *conversation) texts(s store.Store) []search.Text {
	var texts []search.Text
	seen := map[string]bool{"": true}
	for _, e := range slices.Backward(c.entries) {
		if !seen[e.Key] && !e.Pinned && len(texts) < maxSearched {
			texts, seen[e.Key] = append(texts, StoredText(s, e.Key, Heading(e.Key, e.Label))), true
		}
	}
	return texts
}

// stamp tells one state of a file from another. It is "" for a file that is not there.
func stamp(cwd, file string) string {
	info, err := os.Stat(resolve(cwd, file))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x", info.Size(), info.ModTime().UnixNano())
}

func resolve(cwd, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(cwd, file)
}

// storedLines returns the range that request asks for. One that can only be in the file's numbers is turned into the stored text's.
func (e *entry) storedLines(request search.Request) string {
	first, last, err := request.Span()
	if e == nil || err != nil || first <= e.Lines.Last-e.Lines.First+1 || first < e.Lines.First || first > e.Lines.Last {
		return request.Lines
	}
	return fmt.Sprintf("%d-%d", first-e.Lines.First+1, last-e.Lines.First+1)
}

// noteRetrieved records that the model has seen text, which is the answer to request less its first skipped lines.
func (c *conversation) noteRetrieved(key string, request search.Request, skipped int, text string) {
	c.backOffFrom(key)
	if first, _, err := request.Span(); c != nil && key != "" && request.Exact() && err == nil && text != "" {
		first += skipped
		c.learn(fact{Key: key, Retrieved: fold.Span{First: first, Last: first + strings.Count(strings.TrimSuffix(text, "\n"), "\n")}})
	}
}

// recalled reads the arguments of a `thresh recall` that the model ran.
func recalled(args []string) (key string, request search.Request) {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch {
		case name == "--lines":
			request.Lines = value
		case strings.HasPrefix(name, "-"):
			request.Grep = name // whichever flag it is, not all lines were shown
		case key == "" && args[0] == "recall" && store.IsKey(arg):
			key = arg
		}
	}
	return key, request
}

// Recall writes what request asks of texts to w, for `thresh recall` and `thresh search`.
// It books the answer if the ledger can be written, and works as well if not.
func (e *Engine) Recall(cwd, key string, w io.Writer, request search.Request, texts ...search.Text) error {
	p := e.profile(cwd)
	seen := &head{room: p.Settings.HostLimitBytes}
	err := request.Answer(io.MultiWriter(w, seen), e.Remasked(Scope{Cwd: cwd}, texts...)...)
	if seen.Len() > 0 {
		e.book(p, ledger.Record{Kind: ledger.Retrieval, Tool: "recall", Key: key, After: tokens.Estimate(seen.String())})
	}
	return err
}

// head keeps the start of what is written to it.
type head struct {
	strings.Builder
	room int
}

func (h *head) Write(p []byte) (int, error) {
	h.Builder.Write(p[:min(len(p), h.room-h.Len())])
	return len(p), nil
}

// recallIsBooked reports whether the `thresh recall` that made this result could write to the ledger itself.
func (j *job) recallIsBooked(key string) bool {
	now := time.Now()
	last, ok := ledger.Last(j.profile.store, now, func(r ledger.Record) bool { return r.Kind == ledger.Retrieval && r.Key == key })
	return ok && last.Tool == "recall" && now.Sub(last.Time) < time.Minute
}

// RecentTexts returns the newest texts in s that a project's results left there, or any project's if it is "".
func RecentTexts(s store.Store, project string) ([]search.Text, error) {
	var texts []search.Text
	seen := map[string]bool{"": true}
	err := ledger.Backward(s, func(r ledger.Record) bool {
		if r.Kind == ledger.Result && !seen[r.Key] && (project == "" || r.Project == "" || r.Project == project) && s.Has(r.Key) {
			texts, seen[r.Key] = append(texts, StoredText(s, r.Key, Heading(r.Key, r.Label))), true
		}
		return len(texts) < maxSearched
	})
	return texts, err
}
