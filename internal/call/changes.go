package call

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// An Action says what a change does to its file.
type Action int

const (
	// Edits changes some parts of the file, and keeps the rest.
	Edits Action = iota
	// Replaces writes the whole file, whether or not it was there.
	Replaces
	// Deletes removes the file.
	Deletes
)

// A Change is what a call does to one file.
type Change struct {
	// Path is as the call gives it, so it may be relative to the working folder. It is "" if the call names none.
	Path   string
	Action Action
	// Hunks holds the texts. A change that Replaces has one, whose New is the whole file.
	Hunks []Hunk
	// MovedTo is the file's new path, if it gets one. Whatever was there is replaced.
	MovedTo string
}

// A Hunk puts one text in place of another. Old is "" for text that is only added.
type Hunk struct {
	Old, New string
	// Everywhere says that each place which holds Old is changed, and not just one.
	Everywhere bool
}

// Changes returns what the call's arguments say that it does to files, whether or not it succeeded.
//
// For a tool that is not known, such as an MCP server's, it goes by the names of the arguments. The file may then
// be on another machine. What a shell command writes is not among the changes: package shell reads that.
func (c *Call) Changes() []Change {
	switch c.Tool {
	case Bash, Read, Grep, Glob:
		return nil
	}
	arguments := gjson.ParseBytes(c.Input)
	if changes := parsePatch(c.Patch()); changes != nil {
		return changes
	}
	if c.Tool.ChangesFiles() {
		change := changeIn(arguments, c.Path)
		if c.Tool == Write && change.Hunks == nil {
			change.Action, change.Hunks = Replaces, []Hunk{{}}
		}
		return []Change{change}
	}

	var changes []Change
	for _, object := range append([]gjson.Result{arguments}, arguments.Get("files").Array()...) {
		change := changeIn(object, "")
		if change.Path != "" && (change.Hunks != nil || change.MovedTo != "") {
			changes = append(changes, change)
		}
	}
	return changes
}

// Patch returns the text of the patch that the call applies, or "".
func (c *Call) Patch() string { return c.Argument("input", "patch", "patchText").Str }

// changeIn reads one file's change from an object of arguments. path is the file's, if that is already known.
func changeIn(object gjson.Result, path string) Change {
	arguments := object.Map()
	named := first(arguments, "file_path", "filePath", "absolute_path", "path", "notebook_path", "relative_path")
	change := Change{Path: cmp.Or(path, named.Str)}
	if target := arguments["destination"].Str; target != "" && arguments["source"].Str != "" {
		return Change{Path: arguments["source"].Str, MovedTo: target}
	}
	if content := first(arguments, "content", "file_text", "contents"); content.Type == gjson.String {
		change.Hunks = []Hunk{{New: content.Str}}
		if appends := arguments["mode"].Str == "append" || arguments["append"].Bool(); !appends {
			change.Action = Replaces
		}
		return change
	}
	change.Hunks = hunkIn(arguments)
	for _, edit := range arguments["edits"].Array() {
		change.Hunks = append(change.Hunks, hunkIn(edit.Map())...)
	}
	return change
}

// hunkIn returns the one hunk that the arguments hold, or nil.
func hunkIn(arguments map[string]gjson.Result) []Hunk {
	before := first(arguments, "old_string", "oldString", "oldText", "old_str", "old_text")
	after := first(arguments, "new_string", "newString", "newText", "new_str", "new_text", "insert_text", "new_source")
	if !before.Exists() && !after.Exists() {
		return nil
	}
	everywhere := first(arguments, "replace_all", "replaceAll", "allow_multiple").Bool()
	return []Hunk{{Old: before.Str, New: after.Str, Everywhere: everywhere}}
}

func first(arguments map[string]gjson.Result, names ...string) gjson.Result {
	for _, name := range names {
		if isSet(arguments[name]) {
			return arguments[name]
		}
	}
	return gjson.Result{}
}
