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
	b.lateHook()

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

// lateHook compares a hook in a very long conversation with one in a conversation that has just begun.
func (b *bench) lateHook() {
	const earlyCalls, lateCalls = 20, 10_000
	hookIn := func(session string) job {
		return b.hookCall(session, fmt.Sprintf("make -j%d", b.next()), b.newLog(usual))
	}
	b.converse("late", lateCalls)
	early := func() job {
		session := fmt.Sprint("early", b.next())
		b.converse(session, earlyCalls)
		return hookIn(session)
	}
	samples := b.medians(b.runs, func() job { return hookIn("late") }, early)
	comparison("`hook` on a 20 KB build log, 10,000 calls in", samples[0].cpu, "20 calls in", samples[1].cpu)
}

// converse fills a conversation with reads of small files.
func (b *bench) converse(session string, calls int) {
	const fileBytes = 3000
	requests := make([]object, calls)
	for i := range requests {
		params := b.bashResult(session, b.text(sourceCode, fileBytes))
		params["command"] = fmt.Sprintf("cat src/file%d.c", i)
		requests[i] = request(i+1, "result", params)
	}
	b.measure(command(b.thresh, "serve").reading(b.writeJSON("calls.jsonl", requests...)), io.Discard)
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
