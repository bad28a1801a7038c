package mask

import (
	"strings"
	"sync"
)

const (
	// Every token has minRun characters of runChar in a row; most text does not.
	minRun  = 16
	runChar = base64URL | plus

	maxSecret = lookAhead
	sample    = 64 // how much of a long value is judged
)

// A prefixIndex finds formats by the first two bytes of a prefix.
type prefixIndex struct {
	second  [128][2]uint64 // for each first byte, the set of second bytes
	byFirst [128][]prefixed
}

type prefixed struct {
	prefix string
	*format
}

var prefixes = sync.OnceValue(func() *prefixIndex {
	index := new(prefixIndex)
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			index.second[prefix[0]][prefix[1]/64] |= 1 << (prefix[1] % 64)
			index.byFirst[prefix[0]] = append(index.byFirst[prefix[0]], prefixed{prefix, &formats[i]})
		}
	}
	return index
})

// tokens finds the secrets that are known by their own shape.
func (s *scanner) tokens() {
	for end := 0; ; {
		run := nextRun(s.text, end)
		if run < 0 {
			return
		}
		end = skip(s.text, run+minRun, tokenChar)
		start := skipBack(s.text, run, tokenChar)
		s.tokensIn(start, end)
		if s.inContext {
			s.noteEncoded(start, end)
		}
	}
}

// nextRun returns where minRun of runChar next start, or -1. It looks backwards
// from the end of each possible run, and so passes over most bytes unseen.
func nextRun(text string, from int) int {
	for from+minRun <= len(text) {
		start := from + skipBack(text[from:], minRun, runChar)
		if start == from {
			return from
		}
		from = start
	}
	return -1
}

// tokensIn searches one whole run of tokenChar.
func (s *scanner) tokensIn(start, end int) {
	index, text := prefixes(), s.text[:end]
	for i := start; i+minRun <= end; i++ {
		first, second := text[i]&127, text[i+1]&127
		if index.second[first][second/64]>>(second%64)&1 == 0 {
			continue
		}
		for _, f := range index.byFirst[first] {
			if !strings.HasPrefix(text[i:], f.prefix) {
				continue
			}
			if to := f.match(text, i); to > 0 {
				s.add(i, to, f.kind)
				i = to - 1
				break
			}
		}
	}
	if end-start >= 32 && has(text[start:], digit|upper) {
		s.compoundTokens(start, end)
	}
}

// match returns the end of the token whose prefix is at start, or 0.
func (f prefixed) match(text string, start int) int {
	from := start + len(f.prefix)
	if f.max > 0 && !startsWord(text, start) {
		return 0
	}
	end := skip(text[:min(len(text), from+max(f.min, sample))], from, f.body)
	if body := text[from:end]; len(body) < f.min || !f.generated(body) || sampleValue(text[start:end]) {
		return 0
	}
	if f.max == 0 {
		return skipBack(text, skip(text, end, f.body), dot)
	}
	end = skipBack(text, skip(text[:min(len(text), from+f.max+2)], end, f.body), dot)
	if end-from > f.max || is(at(text, end), alnum) || counted(text[from:end]) || inBase64(text, start, end) {
		return 0
	}
	return end
}

// generated asks more of a body that could spell a name and has only a short prefix.
func (f prefixed) generated(body string) bool {
	if f.max > 0 && f.body&(hyphen|underscore) != 0 {
		return random(body) && (mixedCase(body) || longestPart(body) >= 12)
	}
	return oddness(body) >= wordOddness
}

// startsWord also sees through the escapes of JSON and URLs, which end in a letter or digit.
func startsWord(text string, i int) bool {
	return !is(at(text, i-1), base64URL) || at(text, i-2) == '\\' || at(text, i-3) == '%' ||
		at(text, i-1) == 'm' && strings.Contains(behind(text, i, 16), "1b[") ||
		at(text, i-1) == '-' && !is(at(text, i-2), base64URL) // a diff's sign
}

// inBase64 reports whether text[start:end] is a chance part of longer encoded data.
func inBase64(text string, start, end int) bool {
	const reach = 24
	before := text[max(0, start-reach):start]
	before = before[skipBack(before, len(before), base64Std):]
	after := text[end:min(len(text), end+reach)]
	after = after[:skip(after, 0, base64Std)]
	return all(text[start:end], padded) && (len(before) == reach && random(before) || len(after) == reach && random(after))
}
