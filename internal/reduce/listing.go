package reduce

import (
	"slices"
	"strings"

	"thresh/internal/sheet"
)

// The columns of `ls -l` before the name.
const (
	modeColumn = iota
	linksColumn
	ownerColumn // with the group
	sizeColumn
	timeColumn
	lsColumns
)

// minAlike is how many entries of a kind make up for the line that says what they share.
const minAlike = 3

// An entry is a row of `ls -l`.
type entry struct {
	line    int
	columns [lsColumns]string
	name    string
}

// reduceLongListing says once what the files, and the folders, of `ls -l` have in common.
func reduceLongListing(in Input, s *sheet.Sheet) bool {
	if !in.has("-r*", "dr*", "lrw*") || !in.mayBeFrom("ls") {
		return false
	}
	return sections(s, func(from int) int {
		kinds := map[byte][]entry{}
		to := from
		for ; s.Free(to); to++ {
			e, ok := parseEntry(s.Line(to))
			if !ok {
				break
			}
			e.line = to
			kinds[s.Line(to)[0]] = append(kinds[s.Line(to)[0]], e)
			tighten(s, to, strings.Join(e.columns[:], " ")+" "+e.name)
		}
		s.Mark(from, to, sheet.Content)
		shareColumns(s, from, "files (size, name)", "", kinds['-'])
		shareColumns(s, from, "folders/", "/", kinds['d'])
		return to
	})
}

// shareColumns says above line top what most entries have in each column, and leaves that out of their rows.
func shareColumns(s *sheet.Sheet, top int, kind, suffix string, entries []entry) {
	if len(entries) < minAlike {
		return
	}
	var usual [lsColumns]string
	for c := range usual {
		if c != sizeColumn || suffix != "" { // a file's size is always shown
			usual[c] = commonest(entries, c)
		}
	}
	s.Insert(top, kind+", unless shown: "+describe(usual, [lsColumns]string{}, ""))
	for _, e := range entries {
		s.Reformat(e.line, describe(e.columns, usual, strings.TrimSuffix(e.name, suffix)+suffix))
	}
}

// describe writes the columns that differ from usual, then the name.
func describe(columns, usual [lsColumns]string, name string) string {
	parts := make([]string, 0, lsColumns+1)
	for c, value := range columns {
		if value != usual[c] && c == linksColumn {
			parts = append(parts, "links="+value)
		} else if value != usual[c] {
			parts = append(parts, value)
		}
	}
	if name != "" {
		parts = append(parts, name)
	}
	return strings.Join(parts, " ")
}

// commonest returns the value that most entries have in a column, or "" if no two agree.
func commonest(entries []entry, column int) string {
	counts, best, most := map[string]int{}, "", 1
	for _, e := range entries {
		value := e.columns[column]
		counts[value]++
		if counts[value] > most {
			best, most = value, counts[value]
		}
	}
	return best
}

// parseEntry reads a row with ls's default or long-iso time. Any other is left as it is.
func parseEntry(line string) (e entry, ok bool) {
	const modeBytes = len("-rw-r--r--")
	if len(line) < modeBytes || !madeOf(line[:1], "-dlps") || !madeOf(line[1:modeBytes], "-rwxsStT") {
		return e, false
	}
	next := func() (word string) {
		word, line, _ = strings.Cut(strings.TrimLeft(line, " "), " ")
		return word
	}
	e.columns = [lsColumns]string{next(), next(), next() + " " + next(), next(), next() + " " + next()}
	time := &e.columns[timeColumn]
	if !like(*time, "#-#-# #:#") {
		*time += " " + next()
		if !like(*time, "* # #:#", "* # #", "# * #:#", "# * #") {
			return e, false
		}
	}
	e.name = line
	return e, line != "" && like(e.columns[linksColumn], "#") && like(e.columns[sizeColumn], "#*")
}

// A folderListing is a run of names from plain ls, and the folder that the line above it names, if any.
type folderListing struct {
	folder string
	from   int
	names  []string
}

// reduceNames puts the names that plain ls prints side by side, and the folders of ls -R in a tree.
func reduceNames(in Input, s *sheet.Sheet) bool {
	if in.MayHoldSource || !in.Runs("ls") {
		return false
	}
	only := in.only()
	var all []folderListing
	listed := map[string]bool{}
	sections(s, func(i int) int {
		l := folderListing{from: i}
		folder, headed := strings.CutSuffix(s.Line(i), ":")
		// A caption that echo printed may end in a colon too.
		headed = headed && (only.Name() == "ls" || strings.Contains(folder, "/") || in.Runs(folder))
		if headed && s.Line(i-1) == "" && !isSpaced(folder) && !like(s.Line(i+1), "total #*") {
			l.folder, l.from = folder, i+1
		} else if only.Name() != "ls" || like(s.Line(i), "*:", "total #*") {
			return i
		}
		to := bodyEnd(s, l.from, func(j int) bool { return s.Line(j) != "" && !like(s.Line(j), "ls: *") })
		for j := l.from; j < to; j++ {
			l.names = append(l.names, s.Line(j))
		}
		s.Mark(i, to, sheet.Content)
		if !slices.ContainsFunc(l.names, isSpacedOrNested) {
			all = append(all, l)
			listed[l.folder] = true
		}
		return to
	})
	var above []string
	shownAt := map[string]string{}
	for k, l := range all {
		if l.folder == "" {
			gather(s, l.from, "", l.names)
			continue
		}
		// Depth shows only while nothing else comes between the folders.
		if k > 0 && all[k-1].from+len(all[k-1].names) == l.from-2 {
			s.Omit(l.from - 2)
		} else {
			above = nil
		}
		above = l.nest(s, above, listed, shownAt)
	}
	return len(all) > 0
}

func isSpacedOrNested(name string) bool {
	return isSpaced(name) || strings.Contains(strings.TrimSuffix(name, "/"), "/")
}

// nest shows a folder by its path from the nearest one above it, and returns those that are now open. listed has the
// folders that get a line of their own, and shownAt the first folder that had each list of names.
func (l folderListing) nest(
	s *sheet.Sheet, above []string, listed map[string]bool, shownAt map[string]string,
) []string {
	for len(above) > 0 && !strings.HasPrefix(l.folder, above[len(above)-1]) {
		above = above[:len(above)-1]
	}
	path := strings.TrimSuffix(l.folder, "/") + "/"
	heading := path
	if len(above) > 0 && len(path) > len(above[len(above)-1]) {
		heading = strings.Repeat(" ", len(above)) + path[len(above[len(above)-1]):]
	}
	var files []string
	for i, name := range l.names {
		s.Omit(l.from + i)
		if !listed[path+strings.TrimSuffix(name, "/")] { // a folder is named by its own line
			files = append(files, name)
		}
	}
	names := strings.Join(files, " ")
	if first, ok := shownAt[names]; !ok {
		shownAt[names] = path
	} else if twin := "[as in " + first + "]"; 2*len(twin) < len(names) {
		names = twin
	}
	if names != "" {
		heading += ": " + names
	}
	s.Reformat(l.from-1, heading)
	return append(above, path)
}
