//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// patience only stops a broken test from hanging. Nothing here measures speed.
const patience = 60 * time.Second

// start runs script under thresh, in a process group of its own that ends with the test.
func (u *user) start(stdout io.Writer, script string) *exec.Cmd {
	cmd := u.command("thresh", "run", "-c", script)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = stdout, stdout, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		u.Fatal(err)
	}
	kill := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	timer := time.AfterFunc(patience, kill)
	u.Cleanup(func() { timer.Stop(); kill() })
	return cmd
}

// await waits until a file has some text.
func (u *user) await(name string) {
	u.Helper()
	for began := time.Now(); time.Since(began) < patience; time.Sleep(10 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(u.dir, name)); len(text) > 0 {
			return
		}
	}
	u.Fatalf("%s was never written", name)
}

func (u *user) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func killedBy(cmd *exec.Cmd) syscall.Signal {
	_ = cmd.Wait()
	return cmd.ProcessState.Sys().(syscall.WaitStatus).Signal()
}

func TestRunDiesAsItsChildDid(t *testing.T) {
	t.Parallel()
	signals := []syscall.Signal{
		syscall.SIGTERM, syscall.SIGKILL, syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGUSR1, syscall.SIGPIPE,
	}
	for _, s := range signals {
		var out bytes.Buffer
		cmd := newUser(t).start(&out, fmt.Sprintf("ulimit -c 0; echo last words; kill -%d $$", s))
		if got := killedBy(cmd); got != s || out.String() != "last words\n" {
			t.Errorf("%v: ended by %v after %q", s, got, &out)
		}
	}
}

func TestRunPrintsOutputSoFarWhenTerminated(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var out bytes.Buffer
	cmd := u.start(&out, "seq 50000; printf 'no line end'; echo >ready; exec sleep 100")
	u.await("ready")
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if s := killedBy(cmd); s != syscall.SIGTERM || !strings.Contains(out.String(), "no line end") {
		t.Errorf("ended by %v after %q", s, &out)
	}
	if got := u.run("", "thresh", "recall", u.key(out.String())).stdout; !strings.HasPrefix(got, numbers(1, 50000)) {
		t.Errorf("recalled %d bytes", len(got))
	}
}

func TestRunDeliversASignalOnce(t *testing.T) {
	for name, target := range map[string]int{"to thresh": 1, "to its group": -1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			var out bytes.Buffer
			cmd := u.start(&out, `trap 'echo caught' TERM; mkfifo f; exec 3<>f; read -t 1 <&3; echo >ready
				for i in 1 2 3; do read -t 1 <&3; done; exit 5`)
			u.await("ready")
			_ = syscall.Kill(target*cmd.Process.Pid, syscall.SIGTERM)
			if code := exitCode(cmd.Wait()); code != 5 || out.String() != "caught\n" {
				t.Errorf("status %d after %q", code, &out)
			}
		})
	}
}

func TestRunKeepsASignalIgnored(t *testing.T) {
	t.Parallel()
	got := newUser(t).bash(`trap '' HUP; thresh run -c 'kill -HUP $$; echo alive'`)
	if got != (result{stdout: "alive\n"}) {
		t.Errorf("got %+v", got)
	}
}

// A server's first lines must arrive while it runs, since nothing held back survives SIGKILL.
func TestRunShowsAQuietChildsOutputAndTakesItAlongWhenKilled(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r, w := u.pipe()
	cmd := u.start(w, "mkfifo alive; echo listening; exec sleep 100 3>alive")
	_ = w.Close()
	if line, _ := bufio.NewReader(r).ReadString('\n'); line != "listening\n" {
		t.Fatalf("got %q", line)
	}
	alive, err := os.Open(filepath.Join(u.dir, "alive"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = alive.Close() }()
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if runtime.GOOS == "linux" {
		_ = alive.SetReadDeadline(time.Now().Add(patience / 2))
		if _, err := io.ReadAll(alive); err != nil {
			t.Errorf("the child lives on: %v", err)
		}
	}
}

func TestRunLeavesABackgroundProcessRunning(t *testing.T) {
	for name, meanwhile := range map[string]string{"silent": ":", "talking": "echo tick", "flooding": "seq 100000"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			var out bytes.Buffer
			wait := "until [ -e go ]; do " + meanwhile + "; sleep 0.01; done"
			cmd := u.start(&out, "echo done; (set -e; "+wait+"; seq 100000; echo >survived) &")
			if err := cmd.Wait(); err != nil || !strings.Contains(out.String(), "done\n") {
				t.Fatalf("%v after %.100q", err, &out)
			}
			u.write("go", "")
			u.await("survived")
		})
	}
}

func TestRunStopsAnEndlessChildWhenNobodyReads(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r, w := u.pipe()
	cmd := u.start(w, "while echo tick; do sleep 0.01; done")
	_ = r.Close()
	if s := killedBy(cmd); s != syscall.SIGPIPE {
		t.Errorf("ended by %v", s)
	}
}

func TestRunHandsOverTheTerminal(t *testing.T) {
	t.Parallel()
	const dialogue = `[ -t 0 -a -t 1 -a -t 2 ] || exit 1; printf 'name? '; read name; echo "hello $name"; exit 4`
	cmd := newUser(t).command("thresh", "run", "-c", dialogue)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	screen := bufio.NewReader(terminal)
	prompt, _ := screen.ReadString('?')
	_, _ = terminal.WriteString("you\n")
	rest, _ := io.ReadAll(screen)
	if code := exitCode(cmd.Wait()); code != 4 || prompt != "name?" || !bytes.Contains(rest, []byte("hello you")) {
		t.Errorf("status %d after %q, %q", code, prompt, rest)
	}
}

func TestRunMasksOnAnAgentsTerminal(t *testing.T) {
	t.Parallel()
	cmd := newUser(t).command("thresh", "run", "-c", `read name; echo "DB_PASSWORD=$name"9Pass7; exit 4`)
	cmd.Env = append(cmd.Env, "CODEX_THREAD_ID=1")
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	_, _ = terminal.WriteString("Fake\n")
	screen, _ := io.ReadAll(terminal)
	if code := exitCode(cmd.Wait()); code != 4 || !bytes.Contains(screen, []byte("DB_PASSWORD=[masked password ")) {
		t.Errorf("status %d after %q", code, screen)
	}
}

func TestRunCanBeTerminatedWhileItsReaderStalls(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r, w := u.pipe()
	cmd := u.start(w, "THRESH=off seq 200000")
	if _, err := r.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if s := killedBy(cmd); s != syscall.SIGTERM {
		t.Errorf("ended by %v", s)
	}
}

func TestRunFindsProgramsAsTheShellDoes(t *testing.T) {
	t.Parallel()
	got := newUser(t).bash(`thresh=$(command -v thresh); mkdir ~/bin; echo 'echo mine' >~/bin/mine; chmod +x ~/bin/mine
		PATH='~/bin':$PATH "$thresh" run -- mine; unset PATH; "$thresh" run -- basename a/found`)
	if got != (result{stdout: "mine\nfound\n"}) {
		t.Errorf("got %+v", got)
	}
}
