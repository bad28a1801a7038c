package main

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var generatedLines = flag.Int("lines", 150, "how many generated shell lines bash judges")

// rewritten returns line as a host would run it.
func (u *user) rewritten(line string) string {
	u.Helper()
	got := u.run("", "thresh", "rewrite", line)
	switch {
	case got.code == 3 && got.stdout != "" && got.stderr == "":
		return strings.TrimSuffix(got.stdout, "\n")
	case got != result{code: 1}:
		u.Fatalf("rewrite %q: %+v", line, got)
	}
	return line
}

// A grammar's rules name each other as ‹rule›.
type grammar map[string][]string

func (g grammar) generate(r *rand.Rand, rule string, depth int) string {
	choices := g[rule]
	if depth > 4 && rule == "line" {
		choices = choices[:1]
	}
	text := choices[r.IntN(len(choices))]
	for {
		before, rest, found := strings.Cut(text, "‹")
		if !found {
			return text
		}
		name, after, _ := strings.Cut(rest, "›")
		text = before + g.generate(r, name, depth+1) + after
	}
}

// shellLines only touch their own folder. What goes to a pipe or file is large enough
// that thresh would cut it, and what reaches the model is small enough that it must not.
var shellLines = grammar{
	"line": {
		"‹command›", "‹command›", "‹line› && ‹line›", "‹line› || ‹line›", "‹line›; ‹line›", "‹line›\n‹line›",
		"‹line› && \\\n ‹line›", "( ‹line› )", "{ ‹line›; }", "{ ‹line›; } 2>&1",
		"if ‹line›; then ‹line›; else ‹line›; fi", "for i in 1 2; do ‹line›; done", "case a in a) ‹line›;; esac",
		"{ TIMEFORMAT=timed; time ‹small›; }", "{ ‹line›; } >group", "{ ! ‹small›; }",
	},
	"command": {
		"‹small›", "‹small›", "‹small›", "‹small› 2>&1", "‹small› 2>/dev/null", "‹small› 2>errors", "‹small› >&2",
		"V='a b' ‹small›", "<in ‹small›", "‹state›", "‹state›", "‹large› ‹sink›", "‹large› ‹sink›",
		"{ ‹small›; ‹large›; } ‹sink›", "(‹large›) ‹sink›", "cksum <<<\"$(‹large›)\"", "X=`‹large›`; echo ${#X}",
		"cksum < <(‹large›)", "cmp <(‹large›) <(‹large›)", "{ ‹large› >background & wait $!; }",
		"(exec >log; ‹large›)", "(exec 3>log; ‹large› >&3)", "{ cat <<E\n$V ls; $(ls)\nE\n}",
		"{ sh <<-'E' | tail -1\n\tseq 9\n\tE\n}", "big() { ‹large›; }; big ‹sink›", "{ ‹small› # ls\n}",
		"‹large› | tail -1; echo ${PIPESTATUS[*]}", "sh -c 'exit 4' | head -1; echo ${PIPESTATUS[*]}",
		"{ head -1; head -1; } <in",
	},
	"small": {
		"ls", "ls gone", "cat in", "grep -c 1 in", "grep z in", "wc -l in", "sh -c 'echo $V; echo err >&2; exit 3'",
		"printenv V", "echo ‹word›", "false", "basename ‹word›", "expr ‹word› : '.*'", "env ls -d *", "touch made",
		"cp in copy", "./gone", "./in", "./script ‹word›", "no-such-program", "mine", "$V x",
	},
	"word": {
		"'a  b'", `"$V"`, `\;`, "$'x\\ty'", "中文", "''", "--help=x", "\"it's\"", "$?", "$((1+2))", "{a,b}", "i*",
	},
	"large": {
		"seq 20000", "seq 20000 2>&1", "V=1 seq 20000", "sh -c 'seq 20000; seq 20000 >&2' 2>&1",
	},
	"sink": {
		"| cksum", "| grep -c 7", "|& wc -l", "| tail -2", "| tail -n 9000 | cksum", "| sort | tail -1", ">out",
		">>out", "&>out", ">|out", "| tee out | wc -c", "| tail -9000 >out",
	},
	"state": {
		"mkdir -p d && cd d", "export V=basename", "set -e", "set -o pipefail", "umask 077", "PATH=/usr/bin:/bin",
		"ls() { echo mine; }", "mine() { cd /dev/fd/../..; cd $OLDPWD; }",
		"shopt -s expand_aliases; alias ls='echo alias'", "source $LIB", "eval 'cat() { echo eval; }'", "exit 7",
		"exec ls", "echo $?", "trap 'echo bye' EXIT", "uname",
	},
}

// outcome runs line in a new folder, and returns all that can be seen of it.
func (u *user) outcome(line string) map[string]string {
	u.dir = u.TempDir()
	u.write("in", "1\n2\n3\n")
	u.write("lib", "grep() { echo sourced; }\n")
	u.write("script", "echo \"$# $1\"\n")
	_ = os.Chmod(filepath.Join(u.dir, "script"), 0o700)
	cmd := u.command("bash", "-c", line)
	cmd.Env = append(cmd.Env, "LIB="+filepath.Join(u.dir, "lib"))
	output, err := cmd.CombinedOutput()
	seen := map[string]string{"status": fmt.Sprint(exitCode(err))}
	for line := range strings.Lines(string(output)) {
		// Of a program that cannot start, bash and thresh speak in their own words.
		if !strings.HasPrefix(line, "bash: ") && !strings.HasPrefix(line, "thresh: ") {
			seen["output"] += line
		}
	}
	_ = fs.WalkDir(os.DirFS(u.dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		info, _ := entry.Info()
		text, _ := os.ReadFile(filepath.Join(u.dir, name))
		seen["file "+name] = info.Mode().String() + string(text)
		return nil
	})
	return seen
}

func TestRewrittenLinesBehaveTheSameInBash(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("nothing is rewritten on Windows")
	}
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "BASH_FUNC_uname%%=() { echo exported; }")
	changed := 0
	for seed := range *generatedLines {
		line := shellLines.generate(rand.New(rand.NewPCG(uint64(seed), 0)), "line", 0)
		wrapped := u.rewritten(line)
		if wrapped == line {
			continue
		}
		changed++
		if want, got := u.outcome(line), u.outcome(wrapped); !maps.Equal(got, want) {
			t.Errorf("seed %d:\n%s\ngave %.200q\n%s\ngave %.200q", seed, line, want, wrapped, got)
		}
	}
	t.Logf("%d of %d lines were rewritten", changed, *generatedLines)
	if changed < *generatedLines/4 {
		t.Errorf("only %d lines were rewritten", changed)
	}
}

func TestRewriteFromAnAwkwardPath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("nothing is rewritten on Windows")
	}
	t.Parallel()
	u := newUser(t)
	onPath, _ := exec.LookPath("thresh")
	installed := filepath.Join(t.TempDir(), `Bob's $tools \new 工具`, "thresh")
	if got := u.run("", "bash", "-c", `mkdir "${1%/*}" && cp "$0" "$1"`, onPath, installed); got.code != 0 {
		t.Fatal(got)
	}
	u.env = append(u.env, "PATH=/usr/bin:/bin")
	for i, shell := range []string{"bash", "sh", "dash", "zsh"} {
		if _, err := exec.LookPath(shell); err != nil {
			continue
		}
		shown := u.run("", shell, "-c", u.run("", installed, "rewrite", fmt.Sprint("seq ", 50000+i)).stdout)
		if got := u.run("", installed, "recall", u.key(shown.stdout)).stdout; got != numbers(1, 50000+i) {
			t.Errorf("%s: recalled %d bytes", shell, len(got))
		}
	}
}
