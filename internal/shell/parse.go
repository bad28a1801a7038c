// Package shell reads command lines. It never runs them.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxLineBytes bounds the work and the parser's recursion; a longer line is not parsed.
const maxLineBytes = 64 << 10

// A Command is one program with its arguments. Quotes are removed, expansions stay as written.
type Command struct {
	Env    []string // NAME=value, from assignments in front
	Args   []string
	Stdin  string // the file after "<"
	Stdout string // the file after ">" or ">>"
}

// A Pipeline is commands joined by "|".
type Pipeline []Command

// Name returns the program without its folder, or "" for a bare assignment.
func (c Command) Name() string {
	if len(c.Args) == 0 {
		return ""
	}
	return strings.TrimSuffix(path.Base(c.Args[0]), ".exe")
}

// Pipelines lists the pipelines of line in order, those in loops and groups included and
// those in substitutions left out. It returns nil for a line that does not parse.
func Pipelines(line string) []Pipeline {
	file, ok := parse(line)
	if !ok {
		return nil
	}
	return pipelines(line, file)
}

func parse(line string) (*syntax.File, bool) {
	if len(line) > maxLineBytes {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	return file, err == nil
}

func pipelines(line string, root syntax.Node) []Pipeline {
	var all []Pipeline
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			return false
		case *syntax.Stmt:
			if call, ok := node.Cmd.(*syntax.CallExpr); ok {
				all = append(all, unwrap(command(line, call, node.Redirs))...)
				return false
			}
		case *syntax.DeclClause:
			all = append(all, Pipeline{command(line, &syntax.CallExpr{Assigns: node.Args}, nil)})
			return false
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				rest := slices.Concat(pipelines(line, node.Y)...)
				for _, first := range pipelines(line, node.X) {
					all = append(all, append(first, rest...))
				}
				return false
			}
		}
		return true
	})
	return all
}

func command(line string, call *syntax.CallExpr, redirects []*syntax.Redirect) Command {
	var c Command
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Value != nil {
			c.Env = append(c.Env, assign.Name.Value+"="+unquote(line, assign.Value.Parts))
		}
	}
	for _, word := range call.Args {
		c.Args = append(c.Args, unquote(line, word.Parts))
	}
	for _, r := range redirects {
		switch {
		case r.Op == syntax.RdrIn:
			c.Stdin = unquote(line, r.Word.Parts)
		case writesStdout(r):
			c.Stdout = unquote(line, r.Word.Parts)
		}
	}
	return c
}

func writesStdout(r *syntax.Redirect) bool {
	toFile := []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}
	return (r.N == nil || r.N.Value == "1") && slices.Contains(toFile, r.Op)
}

// unwrap looks through programs that only start another.
func unwrap(c Command) []Pipeline {
	switch c.Name() {
	case "bash", "sh", "zsh", "dash":
		if len(c.Args) > 2 && strings.HasPrefix(c.Args[1], "-") && strings.HasSuffix(c.Args[1], "c") && c.Stdout == "" {
			if inner := Pipelines(c.Args[2]); len(inner) > 0 {
				inner[0][0].Env = append(inner[0][0].Env, c.Env...)
				return inner
			}
		}
	case "env", "sudo", "time", "timeout", "nice", "nohup", "command", "exec", "stdbuf":
		for i, arg := range c.Args[1:] {
			if strings.Contains(arg, "=") {
				c.Env = append(c.Env, arg)
			} else if arg != "" && !strings.ContainsAny(arg[:1], "-0123456789") {
				c.Args = c.Args[i+1:]
				return unwrap(c)
			}
		}
	}
	return []Pipeline{{c}}
}

// unquote returns a word without its quotes. What a shell would expand stays as it was written.
func unquote(line string, parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(part.Value)
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(unquote(line, part.Parts))
		default:
			if from, to := int(part.Pos().Offset()), int(part.End().Offset()); from <= to && to <= len(line) {
				b.WriteString(line[from:to])
			}
		}
	}
	return b.String()
}
