//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// bulky returns a text that is always stored, and that differs with n.
func bulky(n int) string { return fmt.Sprintln("text", n) + numbers(1, 8000) }

// passesUncut checks that line, which pipes its stdin to thresh, prints text whole and says nothing else.
func (u *user) passesUncut(text, line string) {
	u.Helper()
	if got := u.run(text, "bash", "-c", line); got != (result{stdout: text}) {
		ending := got.stdout[max(0, len(got.stdout)-80):]
		u.Errorf("%s: status %d, %d bytes of %d, ending %q; stderr %q",
			line, got.code, len(got.stdout), len(text), ending, got.stderr)
	}
}

// store returns the key of text.
func (u *user) store(text string) string {
	u.Helper()
	return u.key(u.run(text, "thresh", "filter").stdout)
}

func (u *user) mustBash(line string) string {
	u.Helper()
	got := u.bash(line)
	if got.code != 0 {
		u.Fatalf("%s: %+v", line, got)
	}
	return got.stdout
}

func TestKeysSurviveKilledWritersAndGC(t *testing.T) {
	writers, kills := int64(50), int64(500)
	if testing.Short() {
		writers, kills = 8, 40
	}
	u := newUser(t)
	// Old copies give gc something to remove at the moment that a writer wants it again.
	const shared = 40
	for n := range shared {
		u.store(bulky(n))
	}
	u.mustBash(`find "$THRESH_HOME" -type f -exec touch -t 200001010000 {} +`)

	var killed, serial atomic.Int64
	var handedOut sync.Map
	var all sync.WaitGroup
	all.Go(func() {
		for killed.Load() < kills {
			if got := u.run("", "thresh", "gc"); got.code != 0 {
				t.Errorf("gc: %+v", got)
				return
			}
		}
	})
	for writer := range writers {
		all.Go(func() {
			r := rand.New(rand.NewPCG(uint64(writer), 0))
			// Kills are spread over the time that the last whole run took.
			for whole := patience; killed.Load() < kills; {
				n := r.IntN(shared)
				if r.IntN(2) == 0 {
					n = shared + int(serial.Add(1))
				}
				var out bytes.Buffer
				cmd := u.command("thresh", "filter", "--command", fmt.Sprint("job ", serial.Add(1)))
				cmd.Stdin, cmd.Stdout = strings.NewReader(bulky(n)), &out
				if err := cmd.Start(); err != nil {
					t.Error(err)
					return
				}
				began := time.Now()
				delay := time.Duration(1.2 * r.Float64() * float64(whole))
				timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
				if killedBy(cmd) == syscall.SIGKILL {
					killed.Add(1)
				} else {
					whole = time.Since(began)
				}
				timer.Stop()
				if match := markerKey.FindSubmatch(out.Bytes()); match != nil {
					if other, taken := handedOut.Swap(string(match[1]), n); taken && other != n {
						t.Errorf("texts %d and %d both got key %s", other, n, match[1])
					}
				}
			}
		})
	}
	all.Wait()

	keys := 0
	for key, n := range handedOut.Range {
		keys++
		if got := u.run("", "thresh", "recall", key.(string)); got.stdout != bulky(n.(int)) {
			t.Errorf("%s redeems to %.20q, %s", key, got.stdout, got.stderr)
		}
	}
	t.Logf("%d kills, %d keys", killed.Load(), keys)
	if got := u.run("", "thresh", "gain"); keys == 0 || got.code != 0 {
		t.Errorf("%d keys; gain: %+v", keys, got)
	}
}

// A limit on file size fails a write part-way, as a full disk does.
func TestFullDiskPassesOutputUncut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.store(bulky(0))
	for _, c := range []struct{ kilobytes, lines int }{{0, 50_000}, {16, 50_000}, {16, 1_500_000}, {9000, 1_500_000}} {
		for _, command := range []string{"thresh filter", "thresh run -- cat"} {
			u.passesUncut(numbers(1, c.lines), fmt.Sprintf("ulimit -f %d; %s", c.kilobytes, command))
		}
	}
}

// sandbox makes the home read-only, and leaves the working folder writable.
func (u *user) sandbox() (asUser func(line string) result) {
	u.mustBash(`chmod -R a+rX,a-w "$HOME"; chmod 777 .`)
	u.Cleanup(func() { u.mustBash(`chmod -R u+w "$HOME"`) })
	if os.Getuid() != 0 {
		return u.bash
	}
	// Root ignores permissions, so the commands run as nobody, on a copy that nobody can reach.
	bin := u.TempDir()
	const nobody = 65534
	u.mustBash(fmt.Sprintf(`cp "$(command -v thresh)" %[1]q; chmod -R a+rX %[1]q
		chmod a+x %[1]q/.. ..; chown %[2]d .`, bin, nobody))
	return func(line string) result {
		var stdout, stderr bytes.Buffer
		cmd := u.command("bash", "-c", line)
		cmd.Env = append(cmd.Env, "PATH="+bin+":/usr/bin:/bin")
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		err := cmd.Run()
		if cmd.ProcessState == nil {
			u.Skip("cannot run as another user:", err)
		}
		return result{stdout.String(), ownWords(stderr.String()), exitCode(err)}
	}
}

func TestReadOnlyHome(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	key := u.store(bulky(0))
	bash := u.sandbox()
	if got := bash("seq 50000 | thresh filter"); got != (result{stdout: numbers(1, 50000)}) {
		t.Errorf("filter: %.200v", got)
	}
	if got := bash("thresh recall " + key); got != (result{stdout: bulky(0)}) {
		t.Errorf("recall: %.200v", got)
	}
}

func TestRewrittenCommandStoresInTheWorkspaceOfASandbox(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Parallel()
	u := newUser(t)
	bash := u.sandbox()
	key := u.key(bash(`git init -q . && git init -q sub && eval "$(thresh rewrite 'cd sub && seq 50000')"`).stdout)
	for _, folder := range []string{".", "sub"} {
		if got := bash("cd " + folder + " && thresh recall " + key); got.stdout != numbers(1, 50000) {
			t.Errorf("recall in %s: %.200v", folder, got)
		}
	}
	if got := bash("git status --porcelain"); got != (result{stdout: "?? sub/\n"}) {
		t.Errorf("git sees the store: %+v", got)
	}
	if got := bash("thresh gain --history"); !strings.Contains(got.stdout, "seq 50000") {
		t.Errorf("gain: %+v", got)
	}
}

func TestMarkerFindsAWorkspaceStoreFromAnywhere(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	bash := u.sandbox()
	shown := bash(`mkdir -p 'a b/c' && eval "$(thresh rewrite 'cd a* && cd c && seq 50000')"`).stdout
	how := regexp.MustCompile(`run (.* recall \w+)`).FindStringSubmatch(shown)
	if how == nil {
		t.Fatalf("got %.200q", shown)
	}
	if got := bash("cd / && " + how[1]); got.stdout != numbers(1, 50000) {
		t.Errorf("%s: %.200v", how[1], got)
	}
}

func TestTornLogLinesSpoilNothingElse(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	first := u.key(u.serve().result("s", "echo before", bulky(1)))
	torn := u.mustBash(`find "$THRESH_HOME" -name '*.jsonl' -o -name '*.log' | while read -r log; do
		tail -n 1 "$log" | head -c 40 >torn; { echo; cat torn; } >>"$log"; echo "$log"
	done`)
	if strings.Count(torn, "\n") < 2 {
		t.Fatalf("want a ledger and a conversation, found %q", torn)
	}
	c := u.serve()
	second := u.key(c.result("s", "echo after", "other\n"+numbers(20000, 30000)))
	for key, want := range map[string]string{first: "text 1\n", second: "other\n"} {
		firstLine := object{"key": key, "lines": "1-1"}
		got := c.call("call", object{"session": "s", "name": "evict_retrieve", "arguments": firstLine})
		if !strings.Contains(got, want) {
			t.Errorf("retrieved %q", got)
		}
	}
	history := u.mustBash("thresh gain --history")
	if !strings.Contains(history, "echo before") || !strings.Contains(history, "echo after") {
		t.Errorf("gain lost a call:\n%s", history)
	}
}

func TestCorruptTextIsAnErrorAndIsStoredAnew(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for n, damage := range []func([]byte) []byte{
		func(text []byte) []byte { text[len(text)/2]++; return text },
		func(text []byte) []byte { return text[:len(text)/2] },
		func([]byte) []byte { return nil },
	} {
		key := u.store(bulky(n))
		file := strings.TrimSpace(u.mustBash(`find "$THRESH_HOME" -path '*/texts/` + key + `'`))
		if err := os.WriteFile(filepath.Clean(file), damage([]byte(bulky(n))), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, flags := range []string{"", " --lines 1-2", " --grep 1"} {
			got := u.bash("thresh recall " + key + flags)
			if got.code == 0 || got.stdout != "" || !strings.Contains(got.stderr, "damaged") {
				t.Errorf("recall%s: %.200v", flags, got)
			}
		}
		u.run("another call\n", "thresh", "filter")
		if got := u.run("", "thresh", "recall", u.store(bulky(n))); got.stdout != bulky(n) {
			t.Errorf("stored again: %.200v", got)
		}
	}
}

func TestNewerStoreIsLeftUntouched(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	key := u.store(bulky(0))
	u.mustBash(`echo 999 >"$(find "$THRESH_HOME" -name format)"; find "$THRESH_HOME" -exec touch -t 200001010000 {} +`)
	const listing = `ls -lR "$THRESH_HOME"; find "$THRESH_HOME" -type f -exec cksum {} +`
	before := u.mustBash(listing)

	u.passesUncut(bulky(1), "thresh filter")
	u.passesUncut(bulky(2), "thresh run -- cat")
	if got := u.serve().result("s", "job", bulky(3)); got != bulky(3) {
		t.Errorf("serve: %.200q", got)
	}
	for _, line := range []string{"thresh recall " + key, "thresh gc", "thresh gain"} {
		if got := u.bash(line); got.code == 0 || !strings.Contains(got.stderr, "format") {
			t.Errorf("%s: %.200v", line, got)
		}
	}
	if after := u.mustBash(listing); after != before {
		t.Errorf("the store changed from\n%s\nto\n%s", before, after)
	}
}
