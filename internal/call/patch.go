package call

import "strings"

// parsePatch reads the format of apply_patch, which Codex made and other hosts have taken over:
//
//	*** Begin Patch
//	*** Update File: a.go
//	@@ func main() {
//	 kept
//	-old
//	+new
//	*** End Patch
//
// It returns nil for a text that is not such a patch. A hunk's Old and New both hold its kept lines.
func parsePatch(patch string) []Change {
	if !strings.Contains(patch, "*** Begin Patch") {
		return nil
	}
	var p patchReader
	for line := range strings.Lines(patch) {
		p.read(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	p.endHunk()
	return p.changes
}

type patchReader struct {
	changes []Change
	// before and after are the two sides of the hunk that is being read.
	before, after strings.Builder
}

func (p *patchReader) read(line string) {
	// Hosts allow a heading to be indented, but in a hunk of an update that makes it a kept line.
	heading := line
	if p.before.Len() == 0 {
		heading = strings.TrimSpace(line)
	}
	switch {
	case strings.HasPrefix(heading, "*** "):
		p.endHunk()
		p.readHeading(heading)
	case strings.HasPrefix(line, "@@"):
		p.endHunk()
	case len(p.changes) == 0:
		// Nothing before the first file belongs to a hunk.
	case strings.HasPrefix(line, "+"):
		p.after.WriteString(line[1:] + "\n")
	case strings.HasPrefix(line, "-"):
		p.before.WriteString(line[1:] + "\n")
	case p.changes[len(p.changes)-1].Action == Edits && (line == "" || line[0] == ' '):
		kept := strings.TrimPrefix(line, " ") + "\n"
		p.before.WriteString(kept)
		p.after.WriteString(kept)
	}
}

func (p *patchReader) readHeading(heading string) {
	verb, path, _ := strings.Cut(strings.TrimPrefix(heading, "*** "), ":")
	path = strings.TrimSpace(path)
	switch verb {
	case "Add File":
		p.changes = append(p.changes, Change{Path: path, Action: Replaces, Hunks: []Hunk{{}}})
	case "Update File":
		p.changes = append(p.changes, Change{Path: path, Action: Edits})
	case "Delete File":
		p.changes = append(p.changes, Change{Path: path, Action: Deletes})
	case "Move to":
		if len(p.changes) > 0 {
			p.changes[len(p.changes)-1].MovedTo = path
		}
	}
}

func (p *patchReader) endHunk() {
	hunk := Hunk{Old: p.before.String(), New: p.after.String()}
	p.before.Reset()
	p.after.Reset()
	if hunk.Old == hunk.New {
		return
	}
	change := &p.changes[len(p.changes)-1]
	if change.Action == Replaces {
		change.Hunks[0].New += hunk.New
	} else {
		change.Hunks = append(change.Hunks, hunk)
	}
}
