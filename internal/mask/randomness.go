package mask

import "strings"

// The oddness of names is about 10, and that of random strings about 65.
const (
	wordOddness    = 15
	randomOddness  = 32
	jumbledOddness = 45
)

// minRandom is the length below which chance cannot be told from choice.
const minRandom = 12

// followers holds, for each letter, those that commonly follow it in English words and in names.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aceijlorsuy", "acehiklmorstu", "abdeilorsuy", "abcdefgilmnopqrstvwxy", "aefilortuy",
	"aehilnorsu", "aeiortu", "abcdefgklmnoprstvxz", "eosw", "aeins", "adefilopstuvy", "abdeimopstu",
	"acdefgiklnopstuvy", "abcdefgiklmnoprstuvw", "aehiloprstuy", "u", "acdefgiklmnoprstuvwy", "acehiklmnopstuwy",
	"acdefhiloprstuwy", "abcdefgilmnprst", "aeio", "aehinors", "aceipt", "ilnoprst", "ae",
}

func follows(a, b byte) bool { return strings.IndexByte(followers[(a|0x20)-'a'], b|0x20) >= 0 }

// oddness is the percentage of neighbouring letters and digits that would be unusual in a name.
func oddness(text string) int {
	text = text[:min(len(text), sample)]
	halves, pairs := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !is(a, alnum) || !is(b, alnum) {
			continue
		}
		pairs++
		startsHump := is(b, upper) && is(at(text, i+1), lower) && is(at(text, i+2), lower)
		switch {
		case a == b && !is(a, digit):
		case startsHump, is(a, digit) && is(b, digit):
			halves++
		case is(a, digit) || is(b, digit), is(a, lower) && is(b, upper),
			is(a, upper) && is(b, lower) && is(at(text, i-2), upper) && !is(at(text, i+1), lower),
			!follows(a, b):
			halves += 2
		}
	}
	return halves * 50 / max(pairs, 1)
}

// random reports whether text looks generated, and is long enough to tell.
func random(text string) bool {
	if len(text) < minRandom {
		return false
	}
	text = text[:min(len(text), sample)]
	odd := oddness(text)
	return (odd >= randomOddness || odd >= randomOddness-7 && mixedCase(text) && has(text, digit)) && has(text, letter) && !wordy(text)
}

func mixedCase(text string) bool { return has(text, upper) && has(text, lower) }

// wordy reports whether most of text is words, which a few digits and abbreviations can hide from oddness.
func wordy(text string) bool {
	text = text[:min(len(text), sample)]
	inWords, total := 0, 0
	for i := skip(text, 0, ^alnum); i < len(text); i = skip(text, i, ^alnum) {
		start := i
		i++
		for is(text[start], letter) && is(at(text, i), lower) && follows(text[i-1], text[i]) {
			i++
		}
		if i-start >= 4 {
			inWords += i - start
		}
		total += i - start
	}
	return inWords*10 >= total*6
}

// counted reports whether value holds the run of digits or letters that people type for an example.
func counted(value string) bool { return mentions(value, "1234567", "abcdefg") }

// jumbled reports whether text is what a password generator makes with all its
// symbols on, which can pass for any syntax.
func jumbled(text string) bool {
	return random(text) && oddness(text) >= 45 && mixedCase(text) && strings.ContainsAny(text, "#%^~@|<>?&*!") &&
		!strings.ContainsAny(text, ` \`) && !containsAny(text, "a-z", "A-Z", "://", "->", "...") &&
		(!strings.Contains(text, "}") || !containsAny(text, "${", "{{", "#{")) && !sampleValue(text)
}

// noise reports whether text is so long and random that any syntax in it is there by chance.
func noise(text string) bool {
	return len(text) >= 32 && oddness(text[len(text)-32:]) >= 45 && has(text, digit) && !strings.ContainsAny(text, ` \[{`)
}
