package shell

import (
	"path"
	"slices"
	"strings"
)

// intent tells what a command prints, from what is known of common programs.
func (c Command) intent() Intent {
	if c.reads() {
		return c.reading()
	}
	switch c.Name() {
	case "", "cd", "pushd", "export", "set", "unset", "true", ":", "mkdir", "touch", "sleep", "test", "[":
		if !c.isOwnScript() {
			return Intent{}
		}
	case "echo", "printf", "pwd", "wc":
		return Intent{Prints: Caption}
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "ast-grep",
		"Select-String", "select-string", "sls", "findstr":
		if slices.ContainsFunc(c.Args, listsFiles) {
			return Intent{Prints: Paths}
		}
		return c.searching()
	case "diff", "colordiff":
		return Intent{Prints: Diff}
	case "find", "fd", "fdfind":
		if c.has("-x", "-exec", "-execdir", "--exec", "--exec-batch") {
			return c.delegated()
		}
		return Intent{Prints: Paths}
	case "ssh", "docker", "podman", "kubectl", "wsl", "adb", "pwsh", "powershell", "cmd":
		return Command{Args: strings.Fields(strings.Join(c.Args, " "))}.delegated()
	case "git", "hg", "svn", "jj":
		return c.versionControl()
	case "gh", "glab":
		return c.forge()
	case "curl", "wget", "http", "https", "xh", "Invoke-WebRequest", "iwr", "Invoke-RestMethod", "irm":
		return c.fetching()
	case "unzip", "tar", "bsdtar", "7z", "gsutil", "gcloud", "aws", "rclone":
		return c.extracting()
	}
	return Intent{Prints: Output}
}

// isOwnScript reports whether the program is a file outside the system's folders, such as script/test.
func (c Command) isOwnScript() bool {
	if len(c.Args) == 0 {
		return false
	}
	folder, _ := path.Split(c.Args[0])
	return !slices.Contains([]string{"", "/bin/", "/usr/bin/"}, folder)
}

// has reports whether any argument is one of the words.
func (c Command) has(words ...string) bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool { return slices.Contains(words, arg) })
}

// hasFlag reports whether any argument holds the one-letter flag, alone or among others as in -rh.
func (c Command) hasFlag(letter byte) bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.IndexByte(arg, letter) > 0
	})
}

// listsFiles reports whether a search's flag asks only for names, as -l and -rl do.
func listsFiles(arg string) bool {
	letters, isFlag := strings.CutPrefix(arg, "-")
	return strings.HasPrefix(arg, "--files") || (isFlag && strings.Trim(letters, "rRiEFIwS") == "l")
}

// searching tells whether a search prints paths. It does not for one file, or when told not to.
func (c Command) searching() Intent {
	flags, operands := c.split("-A", "-B", "-C", "-m", "-e", "-f", "-g", "-t", "-T",
		"--glob", "--type", "--include", "--exclude")
	withoutPaths := flags.hasFlag('h')
	if c.Name() == "rg" {
		withoutPaths = flags.has("-I")
	}
	if withoutPaths || flags.has("--no-filename") {
		return Intent{Prints: Matches, Pathless: true}
	}
	if !flags.has("-e", "-f") && len(operands) > 0 {
		operands = operands[1:] // the first is the pattern
	}
	withPaths := flags.hasFlag('H') || flags.has("--with-filename", "--vimgrep")
	if len(operands) == 1 && !withPaths && isOneFile(operands[0]) {
		return Intent{Prints: Matches, Pathless: true, File: operands[0]}
	}
	return Intent{Prints: Matches}
}

// split returns the command with only its flags, and its operands. The flags in valued take the next argument.
func (c Command) split(valued ...string) (flags Command, operands []string) {
	flags.Args = []string{c.Args[0]}
	for i := 1; i < len(c.Args); i++ {
		if !strings.HasPrefix(c.Args[i], "-") {
			operands = append(operands, c.Args[i])
			continue
		}
		flags.Args = append(flags.Args, c.Args[i])
		if slices.Contains(valued, c.Args[i]) {
			i++
		}
	}
	return flags, operands
}

// isOneFile reports whether an operand has an extension, as a folder seldom does, and is no glob.
func isOneFile(operand string) bool {
	return strings.Contains(strings.TrimLeft(path.Base(operand), "."), ".") && !strings.ContainsAny(operand, "*?{[$")
}

// delegated is the intent of a program, such as xargs or ssh, that runs one among its arguments.
func (c Command) delegated() Intent {
	const lookAhead = 32
	for i := 1; i < min(len(c.Args), lookAhead); i++ {
		inner := Command{Args: c.Args[i:]}
		printsSource := Command{Args: c.Args[i : i+1]}.intent().Prints&Source != 0
		if inner.Name() == "gc" && c.Name() != "pwsh" && c.Name() != "powershell" {
			continue // elsewhere it collects garbage
		}
		if printsSource || slices.Contains([]string{"git", "curl", "unzip"}, inner.Name()) {
			return Intent{Prints: inner.intent().Prints}
		}
	}
	return Intent{Prints: Output}
}

// versionControl goes by the subcommand, since any later word may be a pattern, a branch or a message.
func (c Command) versionControl() Intent {
	_, operands := c.split("-C", "-c", "-R", "--git-dir", "--work-tree", "--repository", "--cwd")
	if len(operands) == 0 {
		return Intent{Prints: Output}
	}
	subcommand, last := operands[0], c.Args[len(c.Args)-1]
	if len(operands) > 1 && (subcommand == "stash" || subcommand == "file") {
		subcommand = operands[1]
	}
	namesFile := strings.Contains(last, ":") && !strings.HasPrefix(last, "-")
	switch subcommand {
	case "ls-files":
		return Intent{Prints: Paths}
	case "grep":
		if c.has("--name-only") {
			return Intent{Prints: Paths}
		}
		return Intent{Prints: Matches}
	case "show", "cat-file", "cat":
		if namesFile {
			return Intent{Prints: File, File: last, First: 1}
		}
		if subcommand != "show" {
			return Intent{Prints: File}
		}
		return Intent{Prints: Diff}
	case "diff", "diff-tree", "blame", "annotate", "format-patch", "range-diff":
		if c.has("--name-only") {
			return Intent{Prints: Paths}
		}
		return Intent{Prints: Diff}
	case "log", "reflog", "list":
		if c.has("-p", "--patch", "-u") || c.hasFlag('L') {
			return Intent{Prints: Diff}
		}
	}
	return Intent{Prints: Output}
}

// forge knows the clients of GitHub and GitLab.
func (c Command) forge() Intent {
	_, operands := c.split("-R", "--repo", "-H", "--header", "-q", "--jq", "-X", "--method")
	asksForRaw := slices.ContainsFunc(c.Args, func(arg string) bool {
		return strings.Contains(arg, "vnd.github") && strings.Contains(arg, ".raw")
	})
	switch {
	case len(operands) < 2:
	case operands[1] == "diff":
		if c.has("--name-only") {
			return Intent{Prints: Paths}
		}
		return Intent{Prints: Diff}
	case operands[0] == "gist" && operands[1] == "view", operands[0] == "api" && asksForRaw:
		return Intent{Prints: File}
	}
	return Intent{Prints: Output}
}

// MayWrite is false only for a command that is known to do nothing but print.
func (c Command) MayWrite() bool {
	prints := c.intent().Prints
	switch {
	case c.Stdout != "":
		return true
	case c.reads():
		inPlace := slices.ContainsFunc(c.Args, func(arg string) bool {
			return strings.HasPrefix(arg, "-i") || arg == "--in-place"
		})
		return inPlace || strings.HasSuffix(c.Name(), "sed") || strings.HasSuffix(c.Name(), "awk")
	}
	return prints&(Output|File|Diff) != 0 && c.Name() != "thresh"
}
