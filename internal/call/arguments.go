package call

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Tools give the same argument different names. This file and changes.go know the usual ones,
// whichever host or MCP server a tool belongs to.

// Argument returns the first of the named arguments that the call has.
func (c *Call) Argument(names ...string) gjson.Result {
	for _, name := range names {
		if value := gjson.GetBytes(c.Input, name); isSet(value) {
			return value
		}
	}
	return gjson.Result{}
}

func isSet(value gjson.Result) bool { return value.Exists() && value.Type != gjson.Null }

// Complete fills in the command, the path, the working folder and the range from the call's arguments.
// A command or path that is already set stays.
func (c *Call) Complete() {
	if c.Path == "" {
		c.Path = c.Argument("file_path", "filePath", "absolute_path", "path").Str
	}
	switch c.Tool {
	case Bash:
		if c.Command == "" {
			c.Command = c.Argument("command", "cmd").Str
		}
		if folder := c.Argument("workdir", "cwd", "dir_path").Str; folder != c.Cwd {
			c.Workdir = folder
		}
	case Read:
		start := c.Argument("offset", "start_line", "view_range.0")
		if start.Exists() || c.Argument("limit", "end_line").Exists() {
			c.Offset = max(1, int(start.Int()))
		}
	}
}

// ArgumentText returns every string among the call's arguments, each followed by a newline.
func (c *Call) ArgumentText() string {
	var text strings.Builder
	for _, found := range Strings(string(c.Input)) {
		text.WriteString(found.Str)
		text.WriteByte('\n')
	}
	return text.String()
}

// Strings returns the strings in a JSON value, at any depth, but not its keys. Each has its place in Index.
// It makes one pass, where walking the tree would scan a deep value once for each level.
func Strings(value string) []gjson.Result {
	var found []gjson.Result
	for at := 0; ; {
		skipped := strings.IndexByte(value[at:], '"')
		if skipped < 0 {
			return found
		}
		text := gjson.Parse(value[at+skipped:])
		text.Index = at + skipped
		at = min(len(value), text.Index+max(1, len(text.Raw)))
		if isKey := strings.HasPrefix(strings.TrimLeft(value[at:], " \t\r\n"), ":"); !isKey {
			found = append(found, text)
		}
	}
}
