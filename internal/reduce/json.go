package reduce

import (
	"encoding/json"
	"slices"
	"strings"

	"thresh/internal/lineclass"
	"thresh/internal/records"
	"thresh/internal/sheet"
)

const (
	minJSONBytes     = 200
	minToolJSONBytes = 2 << 10 // of a tool that is not a shell, whose JSON may be a file's text
	maxLeadBytes     = 100     // of words such as "Results:" before a long document, on its line
)

// reduceJSON finds JSON documents and JSON lines, and literals as Python prints them.
func reduceJSON(in Input, s *sheet.Sheet) bool {
	if !in.mayHoldRows(s, minJSONBytes) {
		return false
	}
	documents := findDocuments(in, s)
	found := false
	if set := jsonLines(in, documents); set != nil {
		form := set.Brief()
		if found = in.size > in.Room || savesATenth(set, form); found {
			in.data.add(&lineData{set: set, form: form, from: set.Rows[0].At})
			for _, row := range set.Rows {
				s.Mark(row.At, row.At+1, sheet.Content)
			}
		}
	}
	for len(documents) > 0 {
		d, count := joinStream(documents)
		documents = documents[count:]
		if s.Free(d.from) && len(d.value.Raw) >= minJSONBytes {
			found = d.reduce(in, s) || found
		}
	}
	return found
}

// A document is one JSON value that fills the lines from..to, but for some words before it.
type document struct {
	value    records.Value
	lead     string
	from, to int
}

func findDocuments(in Input, s *sheet.Sheet) []document {
	var documents []document
	for from := 0; from < s.Len(); from++ {
		if s.Free(from) && documentStart(in.text(from)) >= 0 {
			to := bodyEnd(s, from, func(i int) bool { return s.Label(i) == s.Label(from) })
			documents, from = appendDocuments(documents, joinLines(s, from, to), from), to-1
		}
	}
	return documents
}

func documentStart(line string) int {
	if line != "" && (line[0] == '{' || line[0] == '[') {
		return 0
	} else if len(line) < minToolJSONBytes {
		return -1
	}
	return strings.IndexAny(line[:maxLeadBytes], "{[")
}

// appendDocuments appends the documents in text, whose first line has the number at.
func appendDocuments(documents []document, text string, at int) []document {
	for text != "" {
		read := 0
		line, _, _ := strings.Cut(text, "\n")
		if start := documentStart(line); start >= 0 {
			value, end, ok := records.Parse(text[start:])
			rest, _, _ := strings.Cut(text[start+end:], "\n")
			lines := strings.Count(text[:start+end], "\n") + 1
			// Over several lines, a literal that is not JSON is likely to be code.
			if ok && strings.TrimSpace(rest) == "" && (lines == 1 || json.Valid([]byte(value.Raw))) {
				documents = append(documents, document{value, line[:start], at, at + lines})
				read = start + end
			} else {
				// The line at which it failed may start another.
				read = max(0, strings.LastIndexByte(text[:start+end], '\n'))
			}
		}
		read += strings.IndexByte(text[read:], '\n') + 1
		at, text = at+strings.Count(text[:read], "\n"), text[read:]
	}
	return documents
}

// jsonLines returns the objects that stand one on a line as a table, or nil.
func jsonLines(in Input, documents []document) *records.Set {
	var values []records.Value
	var lines []int
	for _, d := range documents {
		isFailure := in.Exit != 0 && in.size <= in.Room && lineclass.Alarming(d.value.Raw)
		if d.to == d.from+1 && d.lead == "" && d.value.Raw[0] == '{' && !isFailure && in.depth(d.from) == 0 {
			values, lines = append(values, d.value), append(lines, d.from)
		}
	}
	// A few objects among many other lines would be hard to place as rows.
	if len(lines) == 0 || 2*len(lines) < lines[len(lines)-1]-lines[0] {
		return nil
	}
	return records.Objects(values, lines)
}

// joinStream returns the first document, or as one list the indented objects that jq prints one after another.
func joinStream(documents []document) (joined document, count int) {
	const minObjects = 3
	isIndented := func(d document) bool { return d.to > d.from+1 && d.lead == "" && d.value.Raw[0] == '{' }
	var values []records.Value
	for count < len(documents) && isIndented(documents[count]) {
		if count > 0 && documents[count].from != documents[count-1].to {
			break
		}
		values, count = append(values, documents[count].value), count+1
	}
	if count < minObjects {
		return documents[0], 1
	}
	return document{value: records.List(values), from: documents[0].from, to: documents[count-1].to}, count
}

// reduce decides what becomes of a document. It reports whether anything will.
func (d document) reduce(in Input, s *sheet.Sheet) bool {
	fits, isIndented := in.size <= in.Room, d.to > d.from+1
	if isIndented {
		s.Mark(d.from, d.to, sheet.Content)
	}
	if fits && (in.Exit != 0 || (isIndented && mayBeFile(in))) {
		return false
	}
	shown := &documentData{document: d, parts: d.value.Parts(in.nesting < maxNesting)}
	isPlain := len(shown.parts) == 1 && shown.parts[0].JSON != ""
	if fits && in.Line == "" && (isPlain || len(d.value.Raw) < minToolJSONBytes) {
		return false
	}
	if pruned, _, ok := records.Parse(pruneGitHub(in, d.value.Raw)); ok {
		shown.lean = pruned.Parts(in.nesting < maxNesting)
	} else if isPlain && len(shown.parts[0].JSON) >= len(d.value.Raw) {
		return false // Left as it came, its line can still be referred to, or have its base64 cut.
	}
	s.Mark(d.from, d.to, sheet.Content)
	shown.reduceTexts(in)
	in.data.add(shown)
	return true
}

// mayBeFile reports whether indented JSON may be a file's text, whose lines an edit must quote.
func mayBeFile(in Input) bool {
	return strings.Contains(in.Line, ".json") || in.Runs("cat", "base64")
}

func hasText(parts []records.Part) bool {
	return slices.ContainsFunc(parts, func(part records.Part) bool { return part.Text != "" })
}
