package engine

import (
	"path/filepath"

	"thresh/internal/call"
	"thresh/internal/fold"
	"thresh/internal/mask"
)

// written returns the views of what an edit or write put into a file and took out of it, which stay in the
// context as the call's arguments. Even the hash of a line is kept only once it is masked.
func written(c *Call, m *mask.Masker) []fold.View {
	if !c.Tool.ChangesFiles() || c.Failed() {
		return nil
	}
	if patch := c.Patch(); patch != "" {
		return []fold.View{fold.ViewOf("your patch", 0, m.Text(patch))}
	}
	var added, removed []fold.View
	for _, change := range c.Changes() {
		for _, hunk := range change.Hunks {
			if change.Action == call.Replaces {
				return []fold.View{fold.ViewOf(c.Path, 1, m.Text(hunk.New))}
			}
			added = append(added, fold.ViewOf("your edit of "+filepath.Base(c.Path), 0, m.Text(hunk.New)))
			if hunk.Old != "" {
				old := fold.ViewOf(c.Path, 0, m.Text(hunk.Old))
				old.Replaced = true
				removed = append(removed, old)
			}
		}
	}
	return append(added, removed...)
}
