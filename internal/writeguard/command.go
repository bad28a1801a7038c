package writeguard

import (
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"thresh/internal/call"
	"thresh/internal/shell"
)

// This file works out where the text in a command line goes. It never runs the line.

const (
	// maxLineBytes bounds the parser's work. A model cannot write a longer line.
	maxLineBytes = 1 << 20
	// maxNesting bounds the parser's recursion, which a stack overflow would end beyond recovery.
	maxNesting = 10_000
)

// A sink is where a command's output goes. The zero value is the model, which is harmless.
type sink struct {
	files   []target
	program bool // A program that may do anything with it.
}

// A target is a file that is written.
type target struct {
	path    string
	appends bool
}

// A script gathers the writes of a command line.
type script struct {
	line      string
	folder    string
	variables map[string]string
	// exempt lists the files that the line deletes first, on purpose, or fills with a program's output.
	// Neither is a mistake about what they hold.
	exempt []string
	writes []write
}

// commandWrites returns the texts that a command line sends to files and programs.
func commandWrites(line, folder string) []write {
	s := script{folder: folder, variables: map[string]string{}}
	s.read(line, sink{})
	s.joinParts()
	return s.writes
}

func (s *script) read(line string, out sink) {
	file, ok := parse(line)
	if !ok {
		s.writes = append(s.writes, write{text: line, inFile: true})
		return
	}
	outer := s.line
	s.line = line
	for _, statement := range file.Stmts {
		s.statement(statement, out)
	}
	s.line = outer
}

func parse(line string) (file *syntax.File, ok bool) {
	if len(line) > maxLineBytes || strings.Count(line, "(")+strings.Count(line, "{") > maxNesting {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	return file, err == nil
}

// statement reads a statement whose output goes to out, and returns where its input goes.
func (s *script) statement(statement *syntax.Stmt, out sink) (in sink) {
	out, fed := s.redirections(statement.Redirs, out)
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return s.simple(command, fed, out)
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return s.statement(command.X, s.statement(command.Y, out))
		}
	case *syntax.Subshell:
		defer func(folder string) { s.folder = folder }(s.folder) // Its cd ends with it.
	case *syntax.DeclClause:
		s.assign(command.Args)
		s.writes = append(s.writes, write{text: s.source(command)})
		return sink{}
	case nil:
		return sink{}
	}
	// The statements within a list, group, loop or test share its output.
	s.statementsIn(statement.Cmd, out)
	s.send(fed, sink{program: true})
	return sink{program: true}
}

func (s *script) statementsIn(root syntax.Node, out sink) {
	syntax.Walk(root, func(node syntax.Node) bool {
		inner, isStatement := node.(*syntax.Stmt)
		if isStatement {
			s.statement(inner, out)
		}
		return !isStatement
	})
}

// joinParts makes one write of those that together replace a file.
func (s *script) joinParts() {
	whole := map[string]*write{}
	for i := range s.writes {
		w := &s.writes[i]
		w.replaces = w.replaces && !slices.Contains(s.exempt, w.path)
		first := whole[w.path]
		if first != nil {
			first.text += "\n" + w.text
			w.replaces = false
		} else if w.replaces {
			whole[w.path] = w
		}
	}
}

// redirections returns where a statement's output goes, and the text that the line feeds it.
func (s *script) redirections(redirects []*syntax.Redirect, out sink) (to sink, fed string) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil {
				fed += s.source(r.Hdoc)
			}
		case syntax.WordHdoc:
			fed += s.word(r.Word)
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll:
			if r.N == nil || r.N.Value == "1" {
				out = sink{files: s.targets(r.Op == syntax.AppOut || r.Op == syntax.AppAll, s.word(r.Word))}
			}
		}
	}
	return out, fed
}

func (s *script) targets(appends bool, names ...string) []target {
	var targets []target
	for _, name := range names {
		if !strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "-") {
			targets = append(targets, target{s.path(name), appends})
		}
	}
	return targets
}

func (s *script) path(name string) string {
	return Resolve(s.folder, os.Expand(name, func(variable string) string {
		value, set := s.variables[variable]
		if set {
			return value
		}
		return "$" + variable
	}))
}

func (s *script) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name != nil && a.Value != nil {
			s.variables[a.Name.Value] = s.word(a.Value)
		}
	}
}

// simple reads one program with its arguments, and returns where its input goes.
func (s *script) simple(expression *syntax.CallExpr, fed string, out sink) (in sink) {
	s.assign(expression.Assigns)
	s.statementsIn(expression, sink{program: true}) // A substitution's output may be used for anything.
	var command shell.Command
	for _, word := range expression.Args {
		command.Args = append(command.Args, s.word(word))
	}
	if inner, found := innerScript(command.Args); found {
		s.read(inner, out)
		return sink{program: true}
	}
	pipelines := shell.Pipelines(s.source(expression))
	if len(pipelines) == 1 {
		command = pipelines[0][0] // This looks through sudo, env and their like.
	}
	args := command.Args[min(1, len(command.Args)):]
	text := s.source(expression)

	switch command.Name() {
	case "cd":
		s.folder = s.path(strings.Join(args, " "))
	case "rm":
		for _, t := range s.targets(false, args...) {
			s.exempt = append(s.exempt, t.path)
		}
	case "echo", "printf", "Write-Output":
		s.send(printedText(args), out)
	case "cat":
		in = out
		if slices.ContainsFunc(args, func(arg string) bool { return arg != "-" }) {
			s.fill(out)
		}
	case "tee", "sponge":
		appends := slices.Contains(args, "-a") || slices.Contains(args, "--append")
		in = sink{files: slices.Concat(out.files, s.targets(appends, args...)), program: out.program}
	case "Set-Content", "Out-File", "Add-Content": // PowerShell's, whose lines often parse as bash
		appends := command.Name() == "Add-Content" || slices.Contains(args, "-Append")
		files := s.targets(appends, args...)
		in = sink{files: files[:min(1, len(files))]}
		if len(files) > 1 {
			fed += printedText(args)
		}
	case "apply_patch", "applypatch":
		patch := call.Call{Input: gjson.AppendJSONString([]byte(`{"patch":`), fed+strings.Join(args, "\n"))}
		patch.Input = append(patch.Input, '}')
		s.writes = append(s.writes, changeWrites(patch.Changes(), s.folder)...)
		return sink{program: true}
	default:
		in = s.otherProgram(command, text, out)
	}
	s.send(fed, in)
	return in
}

// otherProgram reads a program that is not known to copy its arguments or its input.
func (s *script) otherProgram(command shell.Command, text string, out sink) (in sink) {
	s.fill(out)
	if onlyLooks(command, out) {
		return out
	}
	// A script in the arguments, as of python -c, may write to any file.
	w := write{text: text, inFile: !speaksToServer(command)}
	if len(out.files) > 0 && !speaksToServer(command) {
		w.path = out.files[0].path
	} else if editsFiles(command) {
		w.path = s.path(command.Args[len(command.Args)-1])
	}
	s.writes = append(s.writes, w)
	return sink{program: true}
}

// fill notes that a program's own output goes to a sink.
func (s *script) fill(to sink) {
	for _, t := range to.files {
		if !t.appends {
			s.exempt = append(s.exempt, t.path)
		}
	}
}

// send notes that the line's own text goes to a sink.
func (s *script) send(text string, to sink) {
	if strings.TrimSpace(text) == "" {
		return // To empty a file is no mistake about what it holds.
	}
	for _, t := range to.files {
		s.writes = append(s.writes, write{path: t.path, text: text, replaces: !t.appends, inFile: true})
	}
	if to.program {
		s.writes = append(s.writes, write{text: text, inFile: true})
	}
}

// printedText returns about what echo or printf prints.
func printedText(args []string) string {
	for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en", "--"}, args[0]) {
		args = args[1:]
	}
	separator := " "
	if len(args) > 1 && args[0] == `%s\n` {
		args, separator = args[1:], "\n"
	}
	return strings.ReplaceAll(strings.Join(args, separator), `\n`, "\n")
}

// innerScript returns the line that a command such as `sudo bash -lc LINE` runs.
func innerScript(args []string) (line string, found bool) {
	for i := 0; i+2 < len(args); i++ {
		isShell := slices.Contains([]string{"bash", "sh", "zsh", "dash"}, shell.Command{Args: args[i:]}.Name())
		isLocal := i == 0 || args[0] == "sudo" || args[0] == "env"
		if isShell && isLocal && strings.HasPrefix(args[i+1], "-") && strings.HasSuffix(args[i+1], "c") {
			return args[i+2], true
		}
	}
	return "", false
}

// onlyLooks reports whether a program takes its arguments for what to look for or at, and changes nothing.
func onlyLooks(c shell.Command, out sink) bool {
	switch c.Name() {
	case "":
		return false // An assignment may be used by anything after it.
	case "grep", "egrep", "fgrep", "rg", "ag", "ack", "head", "tail", "wc", "sort", "uniq", "cut", "nl", "ls",
		"diff", "cmp", "test", "[", "true", "thresh", "Select-String", "findstr":
		return true
	case "git":
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			return slices.Contains([]string{"grep", "log", "show", "diff", "blame"}, arg)
		}) && !slices.Contains(c.Args, "commit")
	case "sed", "awk", "jq":
		// Their scripts can hold text to print, which is harmless only on its way to the model.
		writesItself := editsFiles(c) || slices.ContainsFunc(c.Args, func(arg string) bool {
			return strings.Contains(arg, ">")
		})
		return !writesItself && len(out.files) == 0 && !out.program
	}
	c.Stdout = ""
	return !c.MayWrite()
}

// editsFiles reports whether a program changes, in place, the file that it is given last.
func editsFiles(c shell.Command) bool {
	return slices.Contains([]string{"sed", "perl", "yq"}, c.Name()) &&
		slices.ContainsFunc(c.Args, func(arg string) bool {
			isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
			return (isShort && strings.Contains(arg, "i")) || strings.HasPrefix(arg, "--in")
		})
}

func speaksToServer(c shell.Command) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, "://") })
}

func (s *script) source(node syntax.Node) string {
	start, end := int(node.Pos().Offset()), int(node.End().Offset())
	return s.line[min(start, len(s.line)):max(min(start, len(s.line)), min(end, len(s.line)))]
}

// word returns a word without its quotes. Expansions stay as they are written.
func (s *script) word(word *syntax.Word) string { return s.parts(word.Parts) }

func (s *script) parts(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(s.parts(part.Parts))
		default:
			text.WriteString(s.source(part))
		}
	}
	return text.String()
}
