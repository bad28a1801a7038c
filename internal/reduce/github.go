package reduce

import (
	"slices"
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

// reduceGitHub shortens what gh prints of a workflow run.
func reduceGitHub(in Input, s *sheet.Sheet) bool {
	if !in.Runs("gh") || in.MayHoldSource {
		return false
	}
	frames := foldRunFrames(in, s)
	return cutRunLog(in, s) || frames
}

// foldRunFrames keeps the last state of a watched run, without the steps that passed.
func foldRunFrames(in Input, s *sheet.Sheet) bool {
	var frames []int
	for i := range s.Len() {
		if like(in.text(i+1), "Triggered via *") && like(in.text(i), "* · #") {
			// Another run's heading is a second answer, not a later frame.
			if _, title, _ := strings.Cut(in.text(i), " "); len(frames) > 0 && !strings.HasSuffix(in.text(frames[0]), title) {
				return false
			}
			frames = append(frames, i)
		}
	}
	if len(frames) == 0 {
		return false
	}
	last := frames[len(frames)-1]
	s.Mark(frames[0], last+2, sheet.Content)
	s.Collapse(frames[0], last, sheet.Count(len(frames)-1, "earlier state")+" of this run")
	for i := last; i < s.Len(); i++ {
		switch line := s.Line(i); {
		case !s.Free(i) && i != last:
		case like(line, "X *", "  X *"):
			s.Mark(i, i+1, sheet.Failure)
		case like(line, "  ✓ *"):
			discard(s, i, "passed steps")
		case like(line, "✓ *", `\* *`, "- *", `  \* *`, "  - *"):
			s.Mark(i, i+1, sheet.Content)
		}
	}
	return true
}

// cutRunLog drops what the runner and its stock actions say of their own work in a job's log.
func cutRunLog(in Input, s *sheet.Sheet) bool {
	if !in.has(`\#\#[*`) || in.searched() {
		return false
	}
	const what = "runner set-up"
	return sections(s, func(i int) int {
		switch text := in.text(i); {
		case strings.HasPrefix(text, "##[error]"):
			s.Fail(i, i+1, "")
		case text == "##[endgroup]":
			discard(s, i, what)
		case isSetUpGroup(text):
			end := bodyEnd(s, i+1, func(j int) bool { return !like(in.text(j), `\#\#[*`) })
			if in.text(end) != "##[endgroup]" && end < s.Len() || slices.ContainsFunc(in.texts[i:end], lineclass.Alarming) {
				return i
			}
			for j := i; j < end; j++ {
				discard(s, j, what)
			}
			return end
		case like(text, "[command]/*/git config *", "[command]/*/git submodule foreach *", "[command]/*/git version", "[command]/*/tar *",
			"[command]/*/git sparse-checkout disable", "Temporarily overriding HOME=*", "Adding repository directory to the temporary git *",
			"Deleting the contents of '*'", "Prepare workflow directory", "Prepare all required actions", "Getting action download info",
			"Received # of # (#%), *", "Sent # of # (#%), *", "Cleaning up orphan processes", "Post job cleanup.") && !lineclass.Alarming(in.text(i+1)):
			discard(s, i, what)
		default:
			return i
		}
		return i + 1
	})
}

func isSetUpGroup(text string) bool {
	name, ok := strings.CutPrefix(text, "##[group]")
	return ok && like(name, "Runner Image Provisioner", "Operating System", "Getting Git version info", "Initializing the repository",
		"Disabling automatic garbage collection", "Setting up auth", "Determining the checkout info", "Removing auth")
}
