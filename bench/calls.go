package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// calls measures what thresh adds to one ordinary tool call.
func (b *bench) calls() {
	table("One tool call (CPU time)", "Call", "thresh", "Beside", "Its time", "Ratio")
	b.wrappedStatus()
	b.hookOn("build log", "make -j%d", buildLog)
	b.hookOn("file read", "cat src/file%d.c", sourceCode)

	// A hook that fails stays silent, and would look fast.
	if reply := b.output(b.hookCall("check", "make", b.newLog(usual))); !strings.Contains(reply, "[thresh ") {
		check(fmt.Errorf("the hook shortened nothing: %.200q", reply))
	}
}

// wrappedStatus measures `git status` in a host that has each command rewritten.
func (b *bench) wrappedStatus() {
	b.makeRepository()
	status := []string{"git", "-C", "repo", "status"}
	samples := b.medians(b.runs,
		always(b.rewrite("git status")), b.peer("rewrite", "git status"),
		always(command(b.wrapped(status)...)), b.peer(status...),
		always(command(status...)))
	rewrite, rtkRewrite := samples[0].cpu, samples[1].cpu
	wrapped, rtkWrapped, bare := samples[2].cpu, samples[3].cpu, samples[4].cpu

	comparison("`rewrite 'git status'`", rewrite, "rtk", rtkRewrite)
	added, rtkAdded := rewrite+wrapped-bare, max(0, rtkRewrite+rtkWrapped-bare)
	comparison("Added to `git status` ("+duration(bare)+") by rewrite and wrapper", added, "rtk", rtkAdded)
}

// makeRepository makes a small git repository with some changed files and some new ones.
func (b *bench) makeRepository() {
	const files, fileBytes = 40, 2000
	for i := range files {
		b.write(fmt.Sprintf("repo/file%d.c", i), b.text(sourceCode, fileBytes))
	}
	b.output(command("sh", "-c", `cd repo && git init -q && git add . &&
		git -c user.name=t -c user.email=t@example.invalid commit -qm first &&
		for n in 1 2 3; do echo >>file$n.c; touch new$n.c; done`))
}

// hookOn measures a hook well into a conversation. line is a format for each call's command.
func (b *bench) hookOn(content, line string, piece kind) {
	const earlierCalls = 200
	hook := func() job {
		return b.hookCall(content, fmt.Sprintf(line, b.next()), b.write("printed", b.text(piece, usual)))
	}
	for range earlierCalls {
		b.measure(hook(), io.Discard)
	}
	samples := b.medians(b.runs, hook, always(command(b.empty)))
	title := fmt.Sprintf("`hook` on a 20 KB %s, %d calls in", content, earlierCalls)
	comparison(title, samples[0].cpu, "empty Go program", samples[1].cpu)
}

func comparison(title string, ours time.Duration, other string, theirs time.Duration) {
	row(title, duration(ours), other, duration(theirs), ratio(ours, theirs))
}

// wrapped returns the arguments that run argv under thresh.
func (b *bench) wrapped(argv []string) []string {
	return append([]string{b.thresh, "run", "--"}, argv...)
}

// filter returns the job that shortens a build log.
func (b *bench) filter(log string) job {
	return command(b.thresh, "filter", "--command", "make").reading(log)
}

func (b *bench) rewrite(line string) job {
	const rewritten = 3
	return job{argv: []string{b.thresh, "rewrite", line}, exits: []int{rewritten}}
}
