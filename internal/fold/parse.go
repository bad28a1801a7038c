package fold

import (
	"slices"
	"strings"

	"thresh/internal/sheet"
	"thresh/internal/shell"
)

// A line is a sheet's line taken apart.
type line struct {
	body    string // The text without its path and number.
	file    string
	number  int // Its place in file, or 0 if that is unknown.
	prefix  prefix
	match   bool // A search matched it.
	counted bool // Its number is surely the search's, and not the start of a date or a list item.
}

// A prefix is the kind of thing that stands before a line's own text.
type prefix int

const (
	bare     prefix = iota
	gutter          // A number that the host added.
	numbered        // A number that was asked for, as by nl.
	pathRow         // A search's path, and perhaps a number.
	plainRow        // A search's number alone.
)

func (l line) isBlank() bool { return strings.TrimSpace(l.body) == "" }

func (l line) isSearchRow() bool { return l.prefix == pathRow || l.prefix == plainRow }

func bareLines(s *sheet.Sheet) []line {
	lines := make([]line, s.Len())
	for i := range lines {
		lines[i].body = s.Raw(i)
	}
	return lines
}

func parse(s *sheet.Sheet, h Hint) []line {
	lines := bareLines(s)
	switch {
	case h.Gutter != NoGutter && parseGutter(lines, h):
	case h.Numbered:
		parseNumbered(lines, h.File)
	case h.First > 0 && h.File != "" && !wasCut(lines):
		for i := range lines {
			lines[i].file, lines[i].number = h.File, h.First+i
		}
	}
	if h.Prints&shell.Matches != 0 {
		parseMatches(lines, h)
		confirmNumbers(lines)
	}
	return lines
}

// wasCut reports whether the host has taken lines out, after which they cannot be counted.
func wasCut(lines []line) bool {
	for _, l := range lines {
		if at := strings.Index(l.body, " truncated"); at > 0 && strings.ContainsAny(l.body[:at], "0123456789") {
			return true
		}
	}
	return false
}

func leadingNumber(text string) (number int, rest string) {
	end := 0
	for end < len(text) && end < 9 && text[end] >= '0' && text[end] <= '9' {
		number = number*10 + int(text[end]-'0')
		end++
	}
	return number, text[end:]
}

// SplitGutter takes a line number off a line, in any of the forms that hosts and nl use.
// It returns 0 if there is none.
func SplitGutter(text string) (number int, body string) {
	number, rest := leadingNumber(strings.TrimLeft(text, " "))
	for _, separator := range [...]string{": ", "\t", "→", ". ", "| "} {
		if body, ok := strings.CutPrefix(rest, separator); ok && number > 0 {
			return number, body
		} else if number > 0 && rest == strings.TrimSuffix(separator, " ") {
			return number, ""
		}
	}
	return 0, text
}

// parseGutter finds the numbers that a host put on a read or on an edit's echo. A file's own
// numbered list is not taken for them: they start at the top, count up, and reach nearly to the end.
func parseGutter(lines []line, h Hint) bool {
	const maxOthers, minLines = 6, 4
	start := 0
	for start < len(lines) && (strings.HasPrefix(lines[start].body, "<") || start == 0 && h.Prints != shell.File) {
		start++
	}
	parsed := make([]line, 0, len(lines))
	for _, l := range lines[start:] {
		number, body := SplitGutter(l.body)
		if number == 0 || len(parsed) > 0 && number != parsed[len(parsed)-1].number+1 {
			break
		}
		parsed = append(parsed, line{body: body, file: h.File, number: number, prefix: gutter})
	}
	if others := len(lines) - len(parsed); len(parsed) < max(minLines, 2*others) || others > start+maxOthers {
		return false
	}
	if _, rest := leadingNumber(lines[start].body); h.Gutter == ClearGutter && (rest[0] == '\t' || rest[0] == '.') {
		return false
	}
	copy(lines[start:], parsed)
	return true
}

func parseNumbered(lines []line, file string) {
	for i, l := range lines {
		if number, rest := leadingNumber(strings.TrimLeft(l.body, " ")); number > 0 && strings.HasPrefix(rest, "\t") {
			lines[i] = line{body: rest[1:], file: file, number: number, prefix: numbered}
		}
	}
}

// MatchPath returns the path in front of a search's match, or "".
func MatchPath(text string) string {
	end := strings.IndexByte(text, ':')
	if end == 1 && len(text) > 3 && (text[2] == '\\' || text[2] == '/') { // a drive letter
		end = 2 + strings.IndexByte(text[2:], ':')
	}
	if end < 3 || !isPath(text[:end]) {
		return ""
	}
	return text[:end]
}

func isPath(text string) bool {
	return strings.ContainsAny(text, `/.\`) && !strings.ContainsAny(text, " \t\"'<>|;") && strings.Trim(text, "0123456789.-") != ""
}

// parseMatches reads the rows of grep and rg, with or without paths and numbers, and of dsh's and OpenCode's grep.
func parseMatches(lines []line, h Hint) {
	file, paths := h.File, make([]string, len(lines))
	if !h.Pathless {
		paths = matchPaths(lines)
	}
	for i, l := range lines {
		if l.prefix != bare {
			continue
		}
		if path := paths[i]; path != "" {
			rest := l.body[len(path):]
			number, body := leadingNumber(rest[1:])
			if number == 0 || !strings.HasPrefix(body, rest[:1]) {
				if number, body = 0, rest; h.Prints&^shell.Caption != shell.Matches {
					continue // beside other text, "a.b:c" alone is too little to go by
				}
			}
			lines[i] = line{body: body[1:], file: path, number: number, prefix: pathRow, match: rest[0] == ':'}
		} else if rest, ok := strings.CutPrefix(strings.TrimPrefix(l.body, "  "), "Line "); ok && h.HostSearch {
			if number, body := SplitGutter(rest); number > 0 {
				lines[i] = line{body: body, file: file, number: number, prefix: plainRow, match: true}
			}
		} else if number, rest := leadingNumber(l.body); number > 0 && rest != "" && (rest[0] == ':' || rest[0] == '-') {
			lines[i] = line{body: rest[1:], file: file, number: number, prefix: plainRow, match: rest[0] == ':'}
		} else if !h.Pathless && isPath(l.body) && (i <= 1 || lines[i-1].body == "") {
			file = strings.TrimSuffix(l.body, ":") // a heading
		}
	}
}

// confirmNumbers finds the rows whose numbers count up through both a match and its context.
func confirmNumbers(lines []line) {
	for from, to := 0, 1; from < len(lines); from, to = to, to+1 {
		for to < len(lines) && lines[from].number > 0 && lines[to].prefix >= pathRow && lines[to].number == lines[to-1].number+1 {
			to++
		}
		run := lines[from:to]
		counted := run[0].prefix >= pathRow && slices.ContainsFunc(run, func(l line) bool { return l.match != run[0].match })
		for i := range run {
			run[i].counted = counted
		}
	}
}

// matchPaths returns each row's path. A context row, "path-12-text", cannot be split by
// itself, as paths hold hyphens: it goes by the path of the match before or after it.
func matchPaths(lines []line) []string {
	paths := make([]string, len(lines))
	near := ""
	for i, l := range lines {
		if paths[i] = contextPath(l.body, near); paths[i] != "" {
			continue
		}
		if number, rest := leadingNumber(l.body); number == 0 || !strings.HasPrefix(rest, "-") && !strings.HasPrefix(rest, ":") {
			if path := MatchPath(l.body); path != "" && len(l.body) > len(path)+1 { // else it is a heading
				paths[i], near = path, path
			}
		}
	}
	near = ""
	for i, l := range slices.Backward(lines) {
		if path := contextPath(l.body, near); path != "" {
			paths[i] = path
		} else if paths[i] != "" && l.body[len(paths[i])] == ':' {
			near = paths[i]
		}
	}
	return paths
}

// contextPath returns the path of a context row of the file at near. Claude Code
// gives matches a relative path, and their context rows an absolute one.
func contextPath(text, near string) string {
	if near == "" {
		return ""
	}
	at := 0
	if strings.HasPrefix(text, "/") && !strings.HasPrefix(near, "/") {
		at = strings.Index(text, "/"+near+"-") + 1
	}
	if end := at + len(near); end < len(text) && text[at:end] == near && text[end] == '-' && !strings.ContainsAny(text[:at], " \t:") {
		return text[:end]
	}
	return ""
}
