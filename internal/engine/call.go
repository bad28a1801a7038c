package engine

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"thresh/internal/fold"
	"thresh/internal/mask"
	"thresh/internal/sheet"
	"thresh/internal/shell"
	"thresh/internal/store"
)

// The kinds of tool. Any other name counts as Other.
const (
	Bash  = "bash"
	Read  = "read"
	Grep  = "grep"
	Glob  = "glob"
	Edit  = "edit"
	Write = "write"
	Other = "other"
)

// A Scope says whose call it is. With no Session, nothing is remembered but the ledger.
type Scope struct {
	Session string `json:"session"`
	Parent  string `json:"parent"`
	Fork    bool   `json:"fork"`
	Cwd     string `json:"cwd"`
	// ForkedAt is the id of the last call that a fork inherited. Without it, a fork inherited everything,
	// unless ForkedEmpty says that it was made before the first call.
	ForkedAt    string `json:"forkedAt"`
	ForkedEmpty bool   `json:"forkedEmpty"`
	// Toolless says that this conversation's model lacks thresh's tools, though the host has them.
	Toolless bool `json:"toolless"`
}

// An Origin is as much of a call as it takes to shorten its result again.
type Origin struct {
	ID         string `json:"id"`
	Tool       string `json:"tool"`
	Name       string `json:"name,omitempty"`
	Command    string `json:"command,omitempty"`
	Path       string `json:"path,omitempty"`
	Exit       *int   `json:"exit,omitempty"`
	Head       string `json:"head,omitempty"`
	Tail       string `json:"tail,omitempty"`
	Unnumbered bool   `json:"unnumbered,omitempty"` // this host's read adds no line numbers

	// These are worked out from the rest of the call.
	Offset  int           `json:"offset,omitempty"`  // where a read of a range starts
	Workdir string        `json:"workdir,omitempty"` // of a command, if it is not the session's
	MayHold shell.Content `json:"mayHold,omitempty"` // the source that another tool's result may hold
}

// A Call is a tool call with its result. docs/protocol.md describes the fields.
type Call struct {
	Scope
	Origin
	Input     json.RawMessage `json:"input"`
	Output    string          `json:"output"`
	Full      []Part          `json:"full"`
	Nested    []Origin        `json:"nested"`
	Limit     int             `json:"limit"`
	Retrieved bool            `json:"retrieved"`
	Blind     bool            `json:"blind"`
}

// A Part is a piece of a whole output.
type Part struct {
	Text string `json:"text"`
	File string `json:"file"`
}

// complete fills in what the host left to the input.
func (c *Call) complete() {
	if c.Tool == Bash && c.Command == "" {
		c.Command = c.field("command", "cmd").Str
	}
	if c.Path == "" {
		c.Path = c.field("file_path", "filePath", "absolute_path", "path").Str
	}
	for _, call := range c.Nested {
		h, _ := call.hint()
		c.MayHold |= h.Prints & shell.Source
	}
	// An unknown tool, such as an MCP server's, may read files too.
	if c.Tool == Other && (c.Path != "" || c.named("read", "file", "view", "grep", "diff", "content", "code_search", "search_code")) {
		c.MayHold |= shell.File
	}
	if dir := c.field("workdir", "cwd", "dir_path").Str; c.Tool == Bash && dir != c.Cwd {
		c.Workdir = dir
	}
	if (c.Tool == Edit || c.Tool == Write) && c.Exit == nil && slices.ContainsFunc([]string{"Error", "<tool_use_error>", refusal},
		func(start string) bool { return strings.HasPrefix(c.Output, start) }) {
		c.Exit = new(1)
	}
	if c.Tool == Read {
		start := c.field("offset", "start_line", "view_range.0")
		if start.Exists() || c.field("limit", "end_line").Exists() {
			c.Offset = max(1, int(start.Int()))
		}
	}
}

func (o Origin) failed() bool { return o.Exit != nil && *o.Exit != 0 }

// hint says what the call prints, and returns its pipelines if it is a command.
func (o Origin) hint() (fold.Hint, []shell.Pipeline) {
	h := fold.Hint{Name: "the " + o.Tool + " result"}
	var pipelines []shell.Pipeline
	switch o.Tool {
	case Bash:
		if h.Prints = shell.Output; o.Command != "" {
			pipelines = shell.Pipelines(masksAsWords(o.Command))
			if h.Intent = shell.Understand(pipelines); h.File != "" {
				h.File = resolve(o.Workdir, h.File)
			}
			h.Name = "`" + sheet.Clip(strings.Join(withoutCd(strings.Fields(o.Command)), " "), 60) + "`"
		}
	case Read:
		h.Prints, h.File, h.First, h.Ranged, h.Gutter = shell.File, o.Path, max(1, o.Offset), o.Offset > 0, o.gutter()
	case Edit, Write:
		h.Prints, h.File, h.Gutter, h.Confirms = shell.File|shell.Caption, o.Path, fold.AnyGutter, !o.failed()
	case Grep:
		if h.Prints, h.HostSearch = shell.Matches, true; filepath.Ext(o.Path) != "" {
			h.File = o.Path
		}
	case Glob:
		h.Prints = shell.Paths
	default:
		h.Prints = shell.Output | o.MayHold
	}
	return h, pipelines
}

// gutter says which line numbers a read may have. An adapter that names its tool also says when there are none.
func (o Origin) gutter() fold.Gutter {
	switch {
	case o.Unnumbered:
		return fold.NoGutter
	case o.Name == "":
		return fold.ClearGutter
	}
	return fold.AnyGutter
}

// masksAsWords keeps a masked command line parsing as it did: the spaces in a mask would split a word.
func masksAsWords(line string) string {
	for _, m := range mask.Masks(line) {
		line = strings.Replace(line, m, "MASKED", 1)
	}
	return line
}

// label names the call for people.
func (o Origin) label() string {
	return sheet.Clip(cmp.Or(o.Command, o.Path, o.Name, o.Tool), 200)
}

// named reports whether the host's name for the tool holds any of the words.
func (c *Call) named(words ...string) bool {
	name := strings.ToLower(c.Name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// isInstruction reports whether the result tells the agent what to do: a skill, a plan, the user's answer.
func (c *Call) isInstruction(h fold.Hint) bool {
	if c.Tool != Bash && c.named("skill", "plan", "todo", "goal", "question", "ask_user", "askuser", "user_input") {
		return true
	}
	if c.Name == "" && c.Tool == Other && c.field("skill", "plan", "questions", "todos").Exists() {
		return true
	}
	switch filepath.Base(h.File) {
	case "AGENTS.md", "CLAUDE.md", "GEMINI.md", "SKILL.md", "copilot-instructions.md", "PLAN.md", "plan.md", "TODO.md":
		return h.Prints == shell.File
	}
	return false
}

// isOurs reports whether the result is an answer of thresh's own tools, under any prefix that a host gives them.
func (c *Call) isOurs() bool {
	return strings.HasSuffix(c.Name, retrieveTool) || strings.HasSuffix(c.Name, evictTool) ||
		c.Name == "" && c.Tool == Other && store.IsKey(c.field("key").Str)
}

// excluded reports whether one of the commands starts with the words of one of the rules.
func excluded(rules []string, pipelines []shell.Pipeline) bool {
	for _, rule := range rules {
		words := strings.Fields(rule)
		for _, c := range slices.Concat(pipelines...) {
			if len(words) > 0 && len(c.Args) >= len(words) && (c.Name() == words[0] || c.Args[0] == words[0]) && slices.Equal(c.Args[1:len(words)], words[1:]) {
				return true
			}
		}
	}
	return false
}
