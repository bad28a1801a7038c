package reduce

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"thresh/internal/sheet"
)

const (
	minJSONBytes = 200
	maxLaidBytes = 24 << 10 // a larger document keeps its lines, for a preview to choose from
	maxJSONDepth = 8        // what lies deeper is taken as one value, which bounds the passes over a document
)

// reduceJSON finds JSON documents. Where many records are alike it folds them, and otherwise it says each key once.
func reduceJSON(in Input, s *sheet.Sheet) bool {
	if in.MayHoldSource {
		return false
	}
	found := false
	for from := 0; from < s.Len(); from++ {
		first := s.Line(from)
		if !s.Free(from) || !like(first, "{*", "[*") {
			continue
		}
		if to := layJSONLines(in, s, from); to > from {
			found, from = true, to-1
			continue
		}
		to := from + 1
		if first == "{" || first == "[" {
			to = min(in.blockEnd(from)+1, s.Len())
		}
		if bytesIn(s, from, to) < minJSONBytes {
			continue
		}
		if text := joinLines(s, from, to); json.Valid([]byte(text)) {
			found = reduceDocument(in, s, from, to, text) || found
		}
		from = max(from, to-2)
	}
	return found
}

func reduceDocument(in Input, s *sheet.Sheet, from, to int, text string) bool {
	defer s.Mark(from, to, sheet.Content)
	var lists []recordList
	folds := false
	for _, records := range recordLists(gjson.Parse(text), nil, maxJSONDepth) {
		lists = append(lists, recordList{records, routineRecords(in, records)})
		folds = folds || slices.Contains(lists[len(lists)-1].routine, true)
	}
	// Records that are short as a table are better shown than asked for again.
	folds = folds && (len(text) > 8*minOtherBytes || len(layJSON(text)) >= minOtherBytes)
	if !folds && in.Exit == 0 && (to == from+1 || !mayBeFile(in)) && in.Line != "" && layDocument(in, s, from, to, text, layJSON) {
		return true
	}
	if len(lists) == 0 || len(text) < minJoinedBytes {
		return false
	}
	foldRecords(in, s, from, text, lists)
	return true
}

// mayBeFile reports whether indented JSON may be a file's text, whose lines an edit must quote.
func mayBeFile(in Input) bool {
	return in.Line == "" || strings.Contains(in.Line, ".json") || in.Runs("cat", "base64")
}

// layDocument shows the lines from..to, which hold text, as lay writes them.
func layDocument(in Input, s *sheet.Sheet, from, to int, text string, lay func(string) string) bool {
	if bodyEnd(s, from, func(i int) bool { return i < to }) < to {
		return false
	}
	whole, lean := lay(text), ""
	if pruned := pruneGitHub(in, text); pruned != "" {
		lean = lay(pruned)
	}
	if len(whole) >= len(text) || to > from+1 && len(whole) > maxLaidBytes {
		return false
	}
	// Left as it came, a line can still be referred to, or have its base64 cut.
	if len(whole) < len(text)-1 || to > from+1 {
		s.Reformat(from, whole)
	}
	if lean != "" {
		s.Trim(from, lean, "API links, ids and echoed text")
	}
	for i := from + 1; i < to; i++ {
		s.Omit(i)
	}
	return true
}

// layJSONLines makes one table of the objects that gh's --jq prints, and returns their end.
// Those of other programs may be a log, whose like lines fold.
func layJSONLines(in Input, s *sheet.Sheet, from int) int {
	isObject := func(i int) bool { return like(s.Line(i), "{*}") && json.Valid([]byte(s.Line(i))) }
	if in.Exit != 0 || !in.Runs("--jq", "-q") || !in.Runs("gh") || isObject(from-1) {
		return from
	}
	to := bodyEnd(s, from, isObject)
	lay := func(list string) string {
		if table, ok := new(jsonWriter).table(gjson.Parse(list).Array(), "lines"); ok {
			return table
		}
		return list
	}
	if !layDocument(in, s, from, to, "["+strings.Join(in.texts[from:to], ",")+"]", lay) {
		return from
	}
	s.Mark(from, to, sheet.Content)
	return to
}
