package reduce

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"

	"thresh/internal/lineclass"
	"thresh/internal/sheet"
)

const (
	minJoinedBytes = 2 << 10 // of a document whose records are put on a line each
	maxRecordBytes = 400     // of a record that still reads well on one line
)

// A recordList is an array of objects, and which of them add nothing to the others.
type recordList struct {
	records []gjson.Result
	routine []bool
}

// foldRecords folds the routine records of the document text, which starts at line first,
// and puts the small ones of an indented document on a line each.
func foldRecords(in Input, s *sheet.Sheet, first int, text string, lists []recordList) {
	var ends []int
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		ends = append(ends, offset)
	}
	lineAt := func(offset int) int { return first + sort.SearchInts(ends, offset+1) }
	var shortened strings.Builder
	copied := 0
	for _, list := range lists {
		records, routine := list.records, list.routine
		for n := 0; n < len(records); n++ {
			from, count := records[n].Index, 1
			for ; routine[n] && routine[n+1]; n++ {
				count++
			}
			to := records[n].Index + len(records[n].Raw)
			what := fmt.Sprintf("%d records like those shown", count)
			switch top, bottom := lineAt(from), lineAt(to-1); {
			case len(ends) == 1 && count > 1:
				shortened.WriteString(text[copied:from] + "…" + what + "…")
				copied = to
			case !like(in.text(top), "{*") || !like(in.text(bottom), "*}", "*},") || len(ends) == 1:
			case count > 1:
				s.Collapse(top, bottom+1, what)
			case !mayBeFile(in):
				joinRecord(in, s, top, bottom+1)
			}
		}
	}
	if copied > 0 {
		s.Trim(first, shortened.String()+strings.TrimSuffix(text[copied:], "\n"), "like JSON records")
	}
}

// recordLists appends the outermost arrays that hold several objects and nothing else.
func recordLists(value gjson.Result, lists [][]gjson.Result, depth int) [][]gjson.Result {
	var children []gjson.Result
	if value.Type == gjson.JSON && depth > 0 {
		value.ForEach(func(_, child gjson.Result) bool {
			children = append(children, child)
			return true
		})
	}
	if value.IsArray() && len(children) > 2 && !slices.ContainsFunc(children, func(c gjson.Result) bool { return !c.IsObject() }) {
		return append(lists, children)
	}
	for _, child := range children {
		lists = recordLists(child, lists, depth-1)
	}
	return lists
}

// routineRecords tells which records add nothing but numbers to the others. It has one more entry, false.
func routineRecords(in Input, records []gjson.Result) []bool {
	routine := make([]bool, len(records)+1)
	least := minOtherBytes
	if in.Line == "" {
		least *= 2
	}
	if len(records) < minLikeRows || records[len(records)-1].Index-records[0].Index < least {
		return routine
	}
	leaves := make([][]string, len(records))
	byWidth := map[int][]int{}
	for n, record := range records[:len(records)-1] {
		leaves[n] = appendLeaves(nil, record, maxJSONDepth)
		byWidth[len(leaves[n])] = append(byWidth[len(leaves[n])], n)
	}
	for _, rows := range byWidth {
		if len(rows) < minLikeRows {
			continue
		}
		c := takeCensus(len(rows), func(row int) []string { return leaves[rows[row]] })
		if _, names := c.count(); names > 0 {
			continue
		}
		for _, n := range rows {
			routine[n] = !c.odd(leaves[n]) && !lineclass.Alarming(strings.ReplaceAll(records[n].Raw, "\n", ","))
		}
	}
	return routine
}

// appendLeaves appends the keys and plain values within value.
func appendLeaves(leaves []string, value gjson.Result, depth int) []string {
	if value.Type != gjson.JSON || depth == 0 {
		return append(leaves, strings.Trim(value.Raw, `"`))
	}
	value.ForEach(func(key, child gjson.Result) bool {
		leaves = appendLeaves(append(leaves, key.Str), child, depth-1)
		return true
	})
	return leaves
}

func joinRecord(in Input, s *sheet.Sheet, from, to int) {
	record := strings.Join(in.texts[from:to], " ")
	if to == from+1 || len(record) > maxRecordBytes {
		return
	}
	s.Reformat(from, record)
	for i := from + 1; i < to; i++ {
		s.Omit(i)
	}
}
