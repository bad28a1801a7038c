package fold

import (
	"fmt"
	"iter"
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

// minEchoBytes is what a run of lines must come to for a reference to its own result.
const minEchoBytes = 160

// A folder is said once only if it is this long, and that saves this much.
const minFolderBytes, minSharedBytes = 32, 160

// Output folds a program's output once it is reduced and settled, since only then do two
// runs look alike: what differs between them is mostly noise. earlier may be nil.
func Output(s *sheet.Sheet, h Hint, earlier iter.Seq2[string, *View]) Folded {
	lines := make([]line, s.Len())
	for i := range lines {
		lines[i].body = s.Raw(i)
	}
	var f Folded
	runs := newRuns(s, lines, h)
	if !confusable(lines) {
		if earlier != nil {
			f.Targets, f.Marks = runs.refer(earlier)
		}
		runs.referAbove()
	}
	f.Views = runs.views()
	shareRoot(s)
	return f
}

// referAbove replaces lines that go on as they did under the nearest equal line above.
func (r *runs) referAbove() {
	fixed := r.fixedLines()
	latest := make(map[uint32]int, len(r.lines))
	for i, made := 0, 0; i < len(r.lines) && made < maxReferences; i++ {
		if r.s.Edited(i) || !r.telling(i) {
			continue
		}
		above, seen := latest[r.hashes[i]]
		latest[r.hashes[i]] = i
		n, size := 0, 0
		for ; seen && above+n < i && r.follows(i+n+1) && r.follows(above+n+1) && !fixed[i+n+1] && r.s.Role(i+n+1) != sheet.Failure && r.lines[i+n+1].body == r.lines[above+n+1].body; n++ {
			size += len(r.lines[i+n+1].body)
		}
		if n > 1 && size >= minEchoBytes {
			r.s.Refer(i+1, i+n+1, fmt.Sprintf("[%d more lines as the last time above]", n))
			latest[r.hashes[i]] = above // this one is followed by a reference, and says so
			made++
		}
	}
}

// shareRoot says once a long folder that many lines name. Failures and other lines that speak of trouble stay as they are.
func shareRoot(s *sheet.Sheet) {
	uses := map[string]int{}
	var lines []int
	for i := range s.Len() {
		text := s.Raw(i)
		if strings.Contains(text, rootSign) {
			return
		}
		if folder := absoluteFolder(text); len(folder) >= minFolderBytes && len(folder) <= maxRootBytes && !s.Edited(i) && s.Role(i) < sheet.Source &&
			!lineclass.Alarming(text) && len(uses) < 1000 {
			lines = append(lines, i)
			for end := minFolderBytes; end <= len(folder) && !isInnerFolder(folder[:end]); end++ {
				if folder[end-1] == '/' {
					uses[folder[:end]]++
				}
			}
		}
	}
	root, most := "", minSharedBytes
	for folder, n := range uses {
		if gain := (len(folder) - len(rootSign)) * (n - 1); gain > most || gain == most && folder < root {
			root, most = folder, gain
		}
	}
	said := false
	for _, i := range lines {
		if root == "" || !strings.HasPrefix(absoluteFolder(s.Raw(i)), root) {
			continue
		}
		if !said {
			s.Insert(i, "["+rootSign+" is "+root+"]")
			said = true
		}
		s.Reformat(i, strings.Replace(s.Raw(i), root, rootSign, 1))
	}
}

// isInnerFolder reports whether path has entered a project's own folders, which a reader needs to place a file.
func isInnerFolder(path string) bool {
	for _, name := range [...]string{"/src/", "/lib/", "/test/", "/tests/", "/internal/", "/cmd/", "/pkg/", "/app/", "/apps/", "/packages/", "/crates/"} {
		if strings.HasSuffix(path, name) {
			return true
		}
	}
	return false
}

// absoluteFolder returns the folder of the first absolute path that starts a word of text.
func absoluteFolder(text string) string {
	for i := range len(text) {
		if text[i] == '/' && (i == 0 || strings.IndexByte(" \t\"'(=", text[i-1]) >= 0) {
			path := text[i:]
			if end := strings.IndexAny(path, " \t\"'):,"); end >= 0 {
				path = path[:end]
			}
			return path[:strings.LastIndexByte(path, '/')+1]
		}
	}
	return ""
}
