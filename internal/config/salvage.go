package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// This file gets what it can out of a file that is not valid TOML. One typo must not
// switch off the user's secret patterns, or let stored text be deleted.

// maxBadLines in one statement are dropped before the whole statement is.
const maxBadLines = 20

const patternsSetting = "secretPatterns"

// A statement is the lines of one setting, or else all the tables at a file's end.
type statement struct {
	name  string // as written; "" for tables and for lines before the first setting
	first int    // its first line's number
	lines []string
}

// keyOf returns the name that a line sets, or tries to.
func keyOf(line string) string {
	line = strings.TrimSpace(line)
	name := strings.TrimLeft(line, `"'`)
	end := strings.IndexFunc(name, func(r rune) bool {
		isLetter := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
		return !isLetter && !strings.ContainsRune("0123456789_-.", r)
	})
	if end < 0 {
		end = len(name)
	}
	rest := strings.TrimLeft(name[end:], "\"' \t")
	isQuoted := len(name) < len(line)
	if strings.HasPrefix(rest, "=") || (!isQuoted && isSetting(name[:end])) {
		return name[:end]
	}
	return ""
}

func isSetting(name string) bool {
	return slices.ContainsFunc(settingNames(), func(known string) bool { return strings.EqualFold(known, name) })
}

// startsTable tells a table's header from a list that starts on a line of its own.
func startsTable(line string) bool {
	inner, found := strings.CutPrefix(strings.TrimSpace(line), "[")
	return found && inner != "" && !strings.ContainsAny(inner[:1], `"' ]`)
}

// statements splits a file into its settings, and the tables after them.
func statements(text string) (settings []statement, tables statement) {
	settings = []statement{{first: 1}}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		if startsTable(line) {
			return settings, statement{first: i + 1, lines: lines[i:]}
		}
		name := keyOf(line)
		if name != "" {
			settings = append(settings, statement{name: name, first: i + 1})
		}
		last := &settings[len(settings)-1]
		last.lines = append(last.lines, line)
	}
	return settings, statement{}
}

// decode returns a statement's values, or else the index of the line at fault and why.
func (s statement) decode() (values map[string]any, line int, err error) {
	err = toml.Unmarshal([]byte(strings.Join(s.lines, "\n")+"\n"), &values)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := bad.Position()
		line = min(row, len(s.lines)) - 1
		// These come with text that was copied from a page, and are hard to see.
		if strings.Contains(s.lines[line], "\u00a0") {
			err = errors.New("a non-breaking space stands for a plain one")
		} else if strings.ContainsAny(s.lines[line], "“”‘’") {
			err = errors.New("curly quotes stand for straight ones")
		}
	}
	return values, line, err
}

// salvage returns the settings of a file that does not parse, and its text without the parts that are at fault.
func (c *Config) salvage(path, text string) (values map[string]any, usable string) {
	values = map[string]any{}
	settings, tables := statements(text)
	for _, s := range settings {
		for name, value := range c.salvageSetting(path, s) {
			_, repeated := values[name]
			if repeated {
				c.report(name, "%s:%d: %s is set twice, and this line is ignored", path, s.first, name)
				continue
			}
			values[name] = value
		}
	}
	tableValues, line, err := tables.decode()
	if err != nil {
		c.report(path, "%s:%d: %s; the filters in this file are ignored", path, tables.first+line, reason(err))
		return values, ""
	}
	for name, value := range tableValues {
		if !isSetting(name) {
			values[name] = value
		}
	}
	// Blank lines keep the line numbers true in messages about filters.
	head := strings.Repeat("\n", max(0, tables.first-1))
	if version, ok := values["schema_version"]; ok && head != "" {
		head = fmt.Sprint("schema_version = ", version) + head
	}
	return values, head + strings.Join(tables.lines, "\n")
}

// salvageSetting drops the bad lines that follow a statement's first, such as one item of a list.
// If that does not mend it, it drops the statement.
func (c *Config) salvageSetting(path string, s statement) map[string]any {
	name := s.name
	if name == "" {
		name = path
	}
	kept := len(c.Problems)
	_, firstLine, firstErr := s.decode()
	for range maxBadLines {
		values, line, err := s.decode()
		if err == nil {
			return values
		}
		if s.name != "" && (line == 0 || s.lines[line] == "") {
			break
		}
		c.report(name, "%s:%d: %s; %.40q is ignored", path, s.first+line, reason(err), strings.TrimSpace(s.lines[line]))
		s.lines[line] = ""
	}
	if s.name != "" {
		c.Problems = c.Problems[:kept]
		c.report(name, "%s:%d: %s; %s is ignored", path, s.first+firstLine, reason(firstErr), name)
	}
	return nil
}

func reason(err error) string { return strings.TrimPrefix(err.Error(), "toml: ") }

// reportMisplaced names the settings that TOML takes for a part of the table above them.
func (c *Config) reportMisplaced(path, text string) {
	_, tables := statements(text)
	for i, line := range tables.lines {
		name := keyOf(line)
		if name == patternsSetting {
			c.report(name, "%s:%d: %s stands below a [table]; move it to the top of the file",
				path, tables.first+i, name)
		} else if isSetting(name) {
			c.report(name, "%s:%d: %s is ignored, since it stands below a [table]; move it to the top of the file",
				path, tables.first+i, name)
		}
	}
}

// withMisplacedPatterns adds the secret patterns that stand below a table, since to ignore them would leak a secret.
func withMisplacedPatterns(values map[string]any, text string) map[string]any {
	_, tables := statements(text)
	settings, _ := statements(strings.Join(slices.DeleteFunc(tables.lines, startsTable), "\n"))
	for _, s := range settings {
		if s.name != patternsSetting {
			continue
		}
		misplaced, _ := new(Config).salvageSetting("", s)[patternsSetting].([]any)
		placed, _ := values[patternsSetting].([]any)
		if values == nil {
			values = map[string]any{}
		}
		values[patternsSetting] = append(placed, misplaced...)
	}
	return values
}

func (c *Config) report(name, format string, args ...any) {
	c.Problems = append(c.Problems, Problem{name, fmt.Sprintf(format, args...)})
}
