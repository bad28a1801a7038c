package reduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

// This file reads the logs of GitHub Actions and Azure Pipelines, which mark their steps and errors alike.

const (
	// The steps that did not fail are set aside only if together they have this many bytes.
	minAsideBytes = 4 << 10
	// Of their lines that speak of an error, the last few stay, since a step can fail without saying so.
	maxAsideAlarms, maxAlarmsPerStep = 6, 2
	// A failed step that prints no more lines than this may only report the result of an earlier one.
	maxGateLines = 3
	// A preview shows this many lines of the failed step's script.
	pinnedScriptLines = 8
	// A marker names this many steps, each in this many bytes.
	maxNamedSteps, maxStepNameBytes = 12, 48

	groupStart, groupEnd = "##[group]", "##[endgroup]"
	stepStart            = groupStart + "Run "
	azureStepStart       = "##[section]Starting: "
	setUpStart           = "Current runner version: *"
	cleanUpStart         = "Post job cleanup."
	errorTag             = "##[error]"
	jobName              = "Complete job name: "
)

// A ciStep is a range of a job's log.
type ciStep struct {
	from, to  int
	output    int // Where its own output starts, after the runner's echo of its script and settings.
	lastError int // The last line that the runner marked as an error, or -1.
	kept      bool
}

func (step ciStep) failed() bool { return step.lastError >= 0 }

// reduceCILog finds the steps of a CI job that failed, and sets the others aside.
func reduceCILog(in Input, s *sheet.Sheet) bool {
	if in.MayHoldSource || in.searched() {
		return false
	}
	if !in.has(`\#\#[error]*`) {
		return findScriptEnd(in, s)
	}
	steps := readSteps(in, s)
	forgetCancelled(in, steps)
	for n, step := range steps {
		if !step.failed() {
			continue
		}
		steps[n].kept = true
		markFailedStep(in, s, step)
		if step.lastError-step.output <= maxGateLines {
			keepLastAlarmingStep(in, s, steps[:n])
		}
	}
	setAside(in, s, steps)
	return true
}

func readSteps(in Input, s *sheet.Sheet) []ciStep {
	var steps []ciStep
	for i := range s.Len() {
		output, starts := stepOutput(in, i)
		// gh puts the job and the step before each line. A hole in an excerpt has neither.
		relabelled := i > 0 && s.Label(i) != "" && s.Label(i) != s.Label(steps[len(steps)-1].from)
		if i == 0 || starts || relabelled {
			steps = append(steps, ciStep{from: i, output: output, lastError: -1})
		}
		step := &steps[len(steps)-1]
		step.to = i + 1
		if strings.HasPrefix(in.text(i), errorTag) {
			step.lastError = i
		}
	}
	return steps
}

// stepOutput reports whether a step starts at line i, and returns where its output starts.
func stepOutput(in Input, i int) (output int, starts bool) {
	text := in.text(i)
	if !strings.HasPrefix(text, stepStart) {
		isRunners := like(text, cleanUpStart, setUpStart)
		return i, isRunners || strings.HasPrefix(text, azureStepStart)
	}
	// A script may open a group called "Run tests" too, but only the runner lists an action or settings in it.
	starts = strings.Contains(text, "@") || strings.HasPrefix(text, stepStart+"./.github/")
	end := i + 1
	for ; end < len(in.texts) && !strings.HasPrefix(in.text(end), "##["); end++ {
		starts = starts || like(in.text(end), "shell: *", "with:", "env:")
	}
	if in.text(end) != groupEnd {
		return i, starts
	}
	return end + 1, starts || end == i+1
}

// forgetCancelled takes the steps that were cancelled for ones that did not fail, if another step did.
// The runner cancels the other jobs of a matrix as soon as one fails.
func forgetCancelled(in Input, steps []ciStep) {
	cancelled := func(step ciStep) bool {
		errors := 0
		for _, text := range in.texts[step.from:step.to] {
			if strings.HasPrefix(text, errorTag) {
				errors++
			}
		}
		return errors == 1 && in.text(step.lastError) == errorTag+"The operation was canceled."
	}
	if !slices.ContainsFunc(steps, func(step ciStep) bool { return step.failed() && !cancelled(step) }) {
		return
	}
	for n, step := range steps {
		if cancelled(step) {
			steps[n].lastError = -1
		}
	}
}

func markFailedStep(in Input, s *sheet.Sheet, step ciStep) {
	s.EndFailedStep(step.lastError)
	s.Mark(step.lastError, step.lastError+1, sheet.Failure)
	s.Pin(step.lastError)
	if step.output == step.from {
		return
	}
	// A script is the user's code, so an error word in it says nothing of this run.
	s.Mark(step.from, step.output, sheet.Content)
	s.Pin(step.from)
	for i := step.from + 1; i < min(step.output-1, step.from+pinnedScriptLines); i++ {
		if like(in.text(i), "shell: *", "env:") {
			break
		}
		if stepStart+in.text(i) == in.text(step.from) {
			s.Omit(i)
		}
		s.Pin(i)
	}
}

func keepLastAlarmingStep(in Input, s *sheet.Sheet, earlier []ciStep) {
	for n, step := range slices.Backward(earlier) {
		if slices.ContainsFunc(in.texts[step.output:step.to], lineclass.Alarming) {
			earlier[n].kept = true
			s.Pin(step.from)
			return
		}
	}
}

// setAside puts one marker in place of each run of lines that belong to steps which did not fail.
func setAside(in Input, s *sheet.Sheet, steps []ciStep) {
	aside := make([]bool, s.Len())
	size := 0
	for _, step := range steps {
		for i := step.from; i < step.to && !step.kept; i++ {
			aside[i] = true
			size += len(in.text(i))
		}
	}
	if size < minAsideBytes {
		return
	}
	for _, i := range linesToSpare(in, s, steps) {
		aside[i] = false
		s.Mark(i, i+1, sheet.Content)
		s.Pin(i)
	}
	for from := 0; from < len(aside); from++ {
		to := from
		for to < len(aside) && aside[to] {
			to++
		}
		if to > from {
			s.Mark(from, to, sheet.Content)
			s.Collapse(from, to, describeSteps(in, s, steps, from, to))
			s.Pin(from)
			clear(in.texts[from:to]) // Later reducers must not take these lines for signs of their tools.
			from = to
		}
	}
}

// linesToSpare returns the lines that stay of the steps set aside: the job's name, and the last
// errors, each under its step's heading. Those before the last failure come first, as they may have caused it.
func linesToSpare(in Input, s *sheet.Sheet, steps []ciStep) []int {
	last := len(steps) - 1
	for !steps[last].failed() {
		last--
	}
	order := slices.Clone(steps)
	slices.Reverse(order[:last])
	var lines []int
	seen := map[uint64]bool{}
	for _, step := range order {
		alarms := 0
		for i := step.to - 1; i >= step.output && !step.kept; i-- {
			text := in.text(i)
			if strings.HasPrefix(text, jobName) && s.Label(i) == "" {
				lines = append(lines, i)
			}
			hasRoom := len(seen) < maxAsideAlarms && alarms < maxAlarmsPerStep
			if hasRoom && isErrorReport(text) && !seen[lineclass.Topic(text)] {
				seen[lineclass.Topic(text)] = true
				lines = append(lines, step.from, i)
				alarms++
			}
		}
	}
	return lines
}

// isErrorReport is a stricter lineclass.Alarming, for the lines of a step that went on to succeed.
func isErrorReport(text string) bool {
	const longest = 300
	return len(text) <= longest && lineclass.Alarming(text) && !lineclass.Warning(text) &&
		like(text, "*rror:*", "*rror]*", "*ERROR*", "*FAIL*", "*fatal*", "*FATAL*", "*panic:*", "*# failed*")
}

// describeSteps names the steps that start in a range, each with its line, so that any can be asked for.
func describeSteps(in Input, s *sheet.Sheet, steps []ciStep, from, to int) string {
	first, _ := slices.BinarySearchFunc(steps, from, func(step ciStep, line int) int { return step.from - line })
	var names []string
	previous := ""
	for _, step := range steps[first:] {
		if step.from >= to {
			break
		}
		name := stepName(in, s, step)
		if name != "" && name != previous {
			names = append(names, fmt.Sprintf("%s (%d)", sheet.Clip(name, maxStepNameBytes), s.Number(step.from)))
			previous = name
		}
	}
	if len(names) > maxNamedSteps {
		names = append([]string{"…"}, names[len(names)-maxNamedSteps:]...)
	}
	var parts []string
	// The range may start under a step's heading or error that was spared.
	if first == len(steps) || steps[first].from > from {
		name := sheet.Clip(stepName(in, s, steps[first-1]), maxStepNameBytes)
		parts = append(parts, "more of the step "+cmp.Or(name, "above"))
	}
	which := "other steps"
	if !slices.ContainsFunc(steps[first:], ciStep.failed) {
		which = "steps after the failure"
	}
	if len(names) > 0 {
		parts = append(parts, which+", each with its first line: "+strings.Join(names, ", "))
	} else if first < len(steps) && steps[first].from < to {
		parts = append(parts, which)
	}
	return strings.Join(parts, "; ")
}

// stepName returns what to call a step. Where gh has printed several jobs, a job's first step has the job's name.
func stepName(in Input, s *sheet.Sheet, step ciStep) string {
	job, _, _ := strings.Cut(s.Label(step.from), "\t")
	if job != "" && (step.from == 0 || !strings.HasPrefix(s.Label(step.from-1), job+"\t")) {
		return "job " + job
	}
	text := in.text(step.from)
	switch {
	case text == cleanUpStart:
		return "Post job cleanup"
	case like(text, setUpStart):
		return "Set up job"
	}
	if name, ok := strings.CutPrefix(text, azureStepStart); ok {
		return name
	}
	name, ok := strings.CutPrefix(text, stepStart)
	if !ok {
		return ""
	}
	if !strings.Contains(name, " ") {
		name, _, _ = strings.Cut(name, "@") // An action's version is often a long hash.
	}
	return name
}

// claimFailedSteps keeps the lines of a failed job from the reducers of data, which would sample
// them without regard to the failure. If they are too many, a preview works back from the step's end.
func claimFailedSteps(in Input, s *sheet.Sheet) bool {
	if len(s.FailedStepEnds()) == 0 {
		return false
	}
	for i := range s.Len() {
		switch text := in.text(i); {
		case s.Hidden(i) || s.Role(i) > sheet.Content:
		case text == groupEnd:
			discard(s, i, runnerSetUp)
		case !s.Free(i):
		case lineclass.Alarming(text):
			s.Mark(i, i+1, sheet.Failure)
		default:
			s.Mark(i, i+1, sheet.Content)
		}
	}
	return false
}
