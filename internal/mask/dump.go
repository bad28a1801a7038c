package mask

import (
	"encoding/hex"
	"strings"
)

// This file decodes what xxd, hexdump -C and od print. Agents use them to look for stray bytes.

const (
	dumpWidth       = 16 // bytes in a row
	minOffsetDigits = 6
	maxOffsetDigits = 8
	odCellWidth     = 4
)

// appendDumps adds each run of rows of a dump, as two decodings: one for its codes and one for its column of text.
func appendDumps(found []decoding, text string) []decoding {
	const offsetStart = "0000" // as in the first 64 KB of a file
	for from := 0; from < len(text); {
		i := strings.Index(text[from:], offsetStart)
		if i < 0 {
			break
		}
		start := from + i
		var d dump
		end := start
		if at(text, start-1) == '\n' {
			end = d.read(text, start)
		}
		if len(d.data) > 0 {
			found = append(found, decoding{view(d.data), d.codes}, decoding{view(d.data), d.letters})
		}
		from = max(end, start+len(ahead(text, start, len(text)))+1)
	}
	return found
}

// A dump is the bytes that some rows show, and where they show them.
type dump struct {
	data           []byte
	codes, letters []piece
}

// read takes in the rows from start on, and returns where they end.
func (d *dump) read(text string, start int) int {
	for line := range strings.Lines(text[start:]) {
		offset := skip(line, 0, hexDigit)
		if offset < minOffsetDigits || offset > maxOffsetDigits ||
			(at(line, offset) != ':' && at(line, offset) != ' ') {
			break
		}
		row := strings.TrimRight(line, "\r\n")
		if !d.readCharacters(row, offset, start) && !d.readHex(row, offset+1, start) {
			break
		}
		start += len(line)
	}
	return start
}

// add takes in a byte. Its place includes the blanks before it, so that the places of a secret's bytes touch.
func (d *dump) add(b byte, start, end int) {
	d.codes = append(d.codes, piece{len(d.data), len(d.data) + 1, start, end})
	d.data = append(d.data, b)
}

// readCharacters takes in a row of od -c, which gives each byte a cell of four columns.
func (d *dump) readCharacters(row string, from, rowStart int) bool {
	if (len(row)-from)%odCellWidth != 0 || !strings.HasPrefix(row[from:], "  ") {
		return false
	}
	for i := from; i < len(row); i += odCellWidth {
		if row[i] != ' ' || (row[i+2] != ' ' && row[i+2] != '\\' && row[i+1] == ' ') {
			return false
		}
	}
	for i := from; i < len(row); i += odCellWidth {
		b := row[i+odCellWidth-1]
		if row[i+2] != ' ' { // an escape, or a byte in octal, ends any secret
			b = '\n'
		}
		d.add(b, rowStart+i, rowStart+i+odCellWidth)
	}
	return true
}

// readHex takes in a row of bytes in hex, which their text may follow.
func (d *dump) readHex(row string, from, rowStart int) bool {
	const widestGap = 2 // hexdump has one in the middle of a row
	first := len(d.data)
	for len(d.data)-first < dumpWidth {
		i := skipBlanks(row, from)
		var b [1]byte
		if i-from > widestGap || i+2 > len(row) {
			break
		}
		if _, err := hex.Decode(b[:], bytesOf(row[i:i+2])); err != nil {
			break
		}
		d.add(b[0], rowStart+from, rowStart+i+2)
		from = i + 2
	}
	count := len(d.data) - first
	end := len(row)
	if strings.Contains(row[from:], "  |") || strings.Contains(row[from:], "  >") {
		end-- // the text is between bars or brackets
	}
	if count > 0 && end-count > from {
		d.letters = append(d.letters, piece{first, first + count, rowStart + end - count, rowStart + end})
	}
	return count > 0
}
