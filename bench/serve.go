package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// A server is a running `thresh serve`.
type server struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	replies *bufio.Reader
	lastID  int
}

func (b *bench) startServer() *server {
	b.resetStore()
	s := &server{cmd: b.process(b.thresh, "serve")}
	s.stdin, s.replies = must(s.cmd.StdinPipe()), bufio.NewReader(must(s.cmd.StdoutPipe()))
	check(s.cmd.Start())
	return s
}

// send returns the request's id, and when it began to be written.
func (s *server) send(method string, params object) (int, time.Time) {
	s.lastID++
	line := append(must(json.Marshal(request(s.lastID, method, params))), '\n')
	began := time.Now()
	must(s.stdin.Write(line))
	return s.lastID, began
}

// receive returns the next reply's id, and when it came.
func (s *server) receive() (int, time.Time) {
	line := must(s.replies.ReadBytes('\n'))
	came := time.Now()
	var reply struct {
		ID    int
		Error *struct{ Message string }
	}
	check(json.Unmarshal(line, &reply))
	if reply.Error != nil {
		check(fmt.Errorf("serve: %s", reply.Error.Message))
	}
	return reply.ID, came
}

func (s *server) call(method string, params object) time.Duration {
	_, began := s.send(method, params)
	_, came := s.receive()
	return came.Sub(began)
}

// report stops the server and prints a row for its calls.
func (s *server) report(title string, times []time.Duration) {
	check(s.stdin.Close())
	check(s.cmd.Wait())
	slices.Sort(times)
	n, used := len(times), usage(s.cmd.ProcessState, 0)
	median, percentile99, slowest := times[n/2], times[n*99/100], times[n-1]
	row(title, fmt.Sprint(n), duration(median), duration(percentile99), duration(slowest),
		duration(used.cpu), megabytes(used.peak))
}

func (b *bench) serve() {
	table("`serve` (wall time of a `result` call)",
		"Load", "Calls", "Median", "99th percentile", "Slowest", "All CPU time", "Peak memory")
	if b.transcripts == "" {
		row("Transcripts: skipped, set TRANSCRIPTS", "-", "-", "-", "-", "-", "-")
	} else {
		b.serveTranscripts()
	}
	b.serveMany()
	b.serveBesideHuge()
}

func (b *bench) serveTranscripts() {
	s := b.startServer()
	var times []time.Duration
	for _, path := range must(filepath.Glob(filepath.Join(b.transcripts, "*.jsonl.gz"))) {
		file := must(os.Open(path))
		size := 0
		for records := json.NewDecoder(must(gzip.NewReader(file))); records.More(); {
			var r object
			check(records.Decode(&r))
			switch r["type"] {
			case "assistant":
				s.call("step", object{"session": path, "tokens": size / 4, "window": 1_000_000})
			case "tool":
				r["session"], r["id"] = path, fmt.Sprint(b.next())
				times = append(times, s.call("result", r))
				size += len(fmt.Sprint(r["output"]))
			}
		}
		check(file.Close())
	}
	if len(times) == 0 {
		check(fmt.Errorf("no transcripts (*.jsonl.gz) in %s", b.transcripts))
	}
	s.report("Transcripts", times)
}

// serveMany keeps 25 conversations going at a time, and ends none of them.
func (b *bench) serveMany() {
	const conversations, together, callsEach = 500, 25, 200
	sizes := []int{100, 300, 600, 1200, 2500, 5000, usual}
	s := b.startServer()
	var times []time.Duration
	for i := range conversations * callsEach {
		wave, place, turn := i/(together*callsEach), i%together, i/together%callsEach
		session := fmt.Sprint(wave, "-", place)
		// Two reads come before each build.
		line, piece := fmt.Sprintf("cat src/file%d.c", turn), sourceCode
		if turn%3 == 2 {
			line, piece = "make", buildLog
		}
		params := b.bashResult(session, b.text(piece, sizes[turn%len(sizes)]))
		params["command"] = line
		s.call("step", object{"session": session, "tokens": 8000 + 1000*turn, "window": 1_000_000})
		times = append(times, s.call("result", params))
	}
	s.report("500 conversations", times)
}

func (b *bench) serveBesideHuge() {
	large := b.loggedResult(b.newLog(huge))
	s := b.startServer()
	s.call("describe", object{})
	largeID, _ := s.send("result", large)
	var times []time.Duration
	for waiting := true; waiting; {
		_, began := s.send("result", b.bashResult("small", b.text(buildLog, 1000)))
		id, came := s.receive()
		if id == largeID {
			waiting = false
			_, came = s.receive()
		}
		times = append(times, came.Sub(began))
	}
	s.report("Beside another conversation's 100 MB result", times)
}
