package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// An entry prepares one way into thresh for inputs of a size, and returns what makes each run's job.
type entry struct {
	title   string
	prepare func(size int) func() job
}

// interfaces runs each command on a build log of each size.
func (b *bench) interfaces() {
	sizes := []int{200, usual, 10 * usual, huge}
	table("Every interface (CPU time, peak memory)", "Interface", "200 B", "20 KB", "200 KB", "100 MB")
	for _, e := range b.entries() {
		b.rowBySize(e.title, sizes, e.prepare)
	}
	cells := []string{"dsh plugin, round trip (wall time)"}
	for _, size := range sizes {
		cells = append(cells, b.roundTrip(size))
	}
	row(cells...)
}

// rowBySize prints what a job costs at each size of input.
func (b *bench) rowBySize(title string, sizes []int, prepare func(size int) func() job) {
	cells := []string{title}
	for _, size := range sizes {
		b.resetStore()
		cells = append(cells, b.medians(b.runsFor(size), prepare(size))[0].String())
	}
	row(cells...)
}

func (b *bench) runsFor(size int) int {
	if size > 10*usual {
		return largeRuns
	}
	return b.runs
}

func (b *bench) entries() []entry {
	return []entry{
		{"Empty Go program", func(int) func() job { return always(command(b.empty)) }},
		{"Bare `make`", b.onNewLog(func(string) job { return command("sh", "bin/make") })},
		{"`rtk make`", b.peerMake},
		{"`run -- make`", b.onNewLog(func(string) job { return command(b.thresh, "run", "--", "make") })},
		{"`filter`", b.onNewLog(b.filter)},
		{"`hook claude`", b.onNewLog(func(log string) job { return b.hookCall(fmt.Sprint(b.next()), "make", log) })},
		{"`serve`, from start to one result", b.onNewLog(b.serveOnce)},
		{"`recall`", b.onStoredLog("recall KEY")},
		{"`recall --grep`", b.onStoredLog("recall KEY --grep error|warning")},
		{"`recall --query`", b.onStoredLog("recall KEY --query undeclared")},
		{"`search`", b.onStoredLog("search backlog undeclared")},
		{"`rewrite`, on a line of that size", b.longRewrite},
		{"`gain`, on a ledger of that size", b.gain},
		{"`discover`, on a transcript of that size", b.discover},
	}
}

// onNewLog prepares an entry that is given a new log for each run.
func (b *bench) onNewLog(run func(log string) job) func(size int) func() job {
	return func(size int) func() job {
		return func() job { return run(b.newLog(size)) }
	}
}

// onStoredLog prepares an entry that runs thresh with args once a log is stored. KEY stands for its key.
func (b *bench) onStoredLog(args string) func(size int) func() job {
	return func(size int) func() job {
		if size < usual {
			return nil // So small a log is never stored.
		}
		words := strings.Fields(strings.ReplaceAll(args, "KEY", b.storeLog(size)))
		return always(command(append([]string{b.thresh}, words...)...))
	}
}

func (b *bench) peerMake(size int) func() job {
	b.newLog(size)
	return b.peer("make")
}

func (b *bench) serveOnce(log string) job {
	calls := b.writeJSON("calls.jsonl", request(1, "result", b.loggedResult(log)))
	return command(b.thresh, "serve").reading(calls)
}

func (b *bench) loggedResult(log string) object {
	start, whole := inline(log)
	params := b.bashResult(fmt.Sprint(b.next()), start)
	if !whole {
		params["full"] = []object{{"file": log}}
	}
	return params
}

func (b *bench) storeLog(size int) (key string) {
	key = keyIn(b.output(b.filter(b.newLog(size))))
	if key == "" {
		check(fmt.Errorf("a log of %d bytes was not stored", size))
	}
	return key
}

// keyIn returns the key of the first marker in a text, or "".
func keyIn(shown string) string {
	match := regexp.MustCompile(`\[thresh ([0-9a-z]+)`).FindStringSubmatch(shown)
	if match == nil {
		return ""
	}
	return match[1]
}

func (b *bench) longRewrite(size int) func() job {
	const step = "cd app && go test -run 'Test[A-M]' ./... 2>&1; "
	if size > usual {
		return nil // That is past the limit on a line.
	}
	return always(b.rewrite(strings.Repeat(step, size/len(step))))
}

// gain copies a real record until the ledger has the size.
func (b *bench) gain(size int) func() job {
	b.storeLog(usual)
	ledger := must(filepath.Glob(filepath.Join(b.store(), "ledger", "*")))[0]
	record := must(os.ReadFile(ledger))
	b.create(must(filepath.Rel(b.dir, ledger)), func(w io.Writer) {
		for range 1 + size/len(record) {
			must(w.Write(record))
		}
	})
	return always(command(b.thresh, "gain"))
}

// discover gets conversations of up to 100 results of 5 KB, reads and builds in turn.
func (b *bench) discover(size int) func() job {
	const resultBytes, resultsEach = 5000, 100
	folder := fmt.Sprint("transcripts", size)
	for left := size; left > 0; {
		records := []object{{"type": "meta", "agent": "bench"}, {"type": "user", "text": "Fix the build."}}
		for turn := 1; turn <= resultsEach && left > 0; turn, left = turn+1, left-resultBytes {
			line, piece := "make", buildLog
			if turn%2 == 0 {
				line, piece = fmt.Sprintf("cat file%d.c", turn), sourceCode
			}
			output := b.text(piece, min(left, resultBytes))
			records = append(records, object{"type": "assistant", "text": ""},
				object{"type": "tool", "tool": "bash", "turn": turn, "command": line, "exit": 0, "output": output})
		}
		b.writeJSON(fmt.Sprintf("%s/%d.jsonl", folder, left), records...)
	}
	return always(command(b.thresh, "discover", folder))
}

func (b *bench) roundTrip(size int) string {
	node, err := exec.LookPath("node")
	if err != nil {
		return "no node"
	}
	b.resetStore()
	script := filepath.Join(b.root, "bench", "roundtrip.js")
	printed := b.output(command(node, script, b.newLog(size), fmt.Sprint(b.runsFor(size))))
	nanoseconds := must(strconv.ParseInt(strings.TrimSpace(printed), 10, 64))
	return duration(time.Duration(nanoseconds))
}
