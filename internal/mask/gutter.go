package mask

import "strings"

// gutterEnd returns where a line's own text starts, after what a read or a search put before it:
// "12: ", "   12\t", "12→", "Line 12: ", "app.env:12:" or "app.env-12-".
func gutterEnd(line string) int {
	const maxGutter = 256
	line = line[:min(len(line), maxGutter)]
	start := skip(line, 0, blank)
	if strings.HasPrefix(line, "Line ") {
		start = len("Line ")
	}
	if end := skip(line, start, digit); end > start {
		for _, separator := range [...]string{":", "\t", "→"} {
			if strings.HasPrefix(line[end:], separator) {
				return end + len(separator)
			}
		}
	}
	path := line[:skip(line, 0, dotted|slash)]
	if end := skip(line, len(path)+1, digit); at(line, len(path)) == ':' && end > len(path)+1 && at(line, end) == ':' {
		return end + 1
	}
	for i := strings.IndexAny(path, "./") + 1; i > 0 && i < len(path); i++ {
		if end := skip(path, i+1, digit); path[i] == '-' && end > i+1 && at(path, end) == '-' {
			return end + 1
		}
	}
	return 0
}

// indentation returns how far a line is indented, and where its text starts. The dash of
// a list's item and the sign of a diff count as blanks.
func indentation(line string) (width, start int) {
	gutter := gutterEnd(line)
	start = skip(line, gutter, blank|hyphen|plus)
	return start - gutter, start
}

// lineAround returns the line that holds offset i, without its line end, and where it starts.
// Of a long line it returns only the part near i.
func lineAround(text string, i int) (line string, start int) {
	start = i - len(behind(text, i, lookBehind))
	return strings.TrimRight(text[start:i+len(ahead(text, i, lookBehind))], "\r"), start
}
