package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const largeRuns = 3

// large wraps commands that print far more than anyone meant them to.
func (b *bench) large() {
	table("Large output (CPU time, peak memory, wall time)",
		"Output", "Bare", "thresh", "rtk", "thresh / rtk, CPU", "thresh / rtk, wall", "Error shown")
	log := b.newLog(huge)
	b.compare(flood{title: "100 MB build log", bare: command("sh", "bin/make"), rtk: b.peer("make"), holdsError: true})

	const files = 1000
	for i := range files {
		// grep adds a path and a line number to each line, so the files are smaller than its output.
		fill := func(w io.Writer) { b.generate(w, sourceCode, huge/files*3/4, "") }
		b.create(fmt.Sprintf("src/module%03d.c", i), fill)
	}
	grep := []string{"grep", "-rn", "handle", "src"}
	b.compare(flood{title: "100 MB of grep matches", bare: command(grep...), rtk: b.peer(grep...)})
	check(os.RemoveAll(filepath.Join(b.dir, "src")))

	b.create("line.out", func(w io.Writer) { b.generate(w, oneLine, huge, "") })
	b.compare(flood{title: "One 100 MB line", bare: command("cat", "line.out"), once: true})

	tenLogs := append([]string{"cat"}, slices.Repeat([]string{filepath.Base(log)}, 10)...)
	b.compare(flood{title: "1 GB build log", bare: command(tenLogs...), once: true, holdsError: true})

	endless := job{argv: []string{"yes", "still working"}, stopAfter: 5 * time.Second}
	b.compare(flood{title: "Endless, stopped after 5 s", bare: endless, once: true})
}

// A flood is a command with a very large output.
type flood struct {
	title      string
	bare       job
	rtk        func() job // It is nil if rtk has nothing to compare.
	once       bool       // One run is enough.
	holdsError bool       // The output has buriedError.
}

func (b *bench) compare(f flood) {
	const maxShownBytes = 100_000
	wrapped := func() job {
		b.resetStore()
		j := f.bare
		j.argv = b.wrapped(j.argv)
		return j
	}
	runs := largeRuns
	if f.once {
		runs = 1
	}
	samples := b.medians(runs, always(f.bare), wrapped, f.rtk)
	bare, ours, rtk := samples[0], samples[1], samples[2]

	shown := b.output(wrapped())
	if !strings.Contains(shown, "[thresh ") || len(shown) > maxShownBytes {
		check(fmt.Errorf("%s: thresh printed %d bytes, starting %.200q", f.title, len(shown), shown))
	}
	errorShown := "-"
	if f.holdsError && strings.Contains(shown, buriedError) {
		errorShown = "yes"
	} else if f.holdsError {
		errorShown = "no"
	}
	row(f.title, withWall(bare), withWall(ours), withWall(rtk),
		ratio(ours.cpu, rtk.cpu), ratio(ours.wall, rtk.wall), errorShown)
}

func withWall(s sample) string {
	if s.wall == 0 {
		return s.String()
	}
	return s.String() + ", " + duration(s.wall)
}
