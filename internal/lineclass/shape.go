package lineclass

import "sync"

// Classes of bytes. A word is a run of letters and digits.
const (
	letter = 1 << iota
	digit
	notHex
	filler // spacing and the punctuation within numbers, times and ids
)

func class(c byte) uint8 {
	switch {
	case c|lowerCase-'a' < 26:
		return letter
	case c-'0' < 10:
		return digit
	case c <= ' ', c == '.', c == ',', c == ':', c == '-', c == '+':
		return filler
	}
	return 0
}

var classes = sync.OnceValue(func() *[256]uint8 {
	var table [256]uint8
	for c := range table {
		table[c] = class(byte(c))
		if table[c] == letter && c|lowerCase > 'f' {
			table[c] |= notHex
		}
	}
	return &table
})

// Shape returns a hash of line's template. Spacing does not count, and every run of
// numbers, times, hashes and other words with a digit in them counts as the same.
func Shape(line string) uint64 {
	const prime, value = 0x100000001B3, 0x9E3779B97F4A7C15
	table := classes()
	var shape uint64
	afterValue := false
	for i := 0; i < len(line); {
		kinds := table[line[i]]
		if kinds&(letter|digit) == 0 {
			if kinds != filler {
				shape, afterValue = (shape^uint64(line[i]))*prime, false
			}
			i++
			continue
		}
		start, word := i, uint64(0)
		for ; i < len(line) && table[line[i]]&(letter|digit) != 0; i++ {
			kinds |= table[line[i]]
			word = word*33 + uint64(line[i])
		}
		// A hash, or a group of a UUID, may happen to hold no digit.
		isValue := kinds&digit != 0 || kinds&notHex == 0 && (i-start >= 7 || i-start == 4 && afterValue && line[start-1] == '-')
		if !isValue {
			shape = (shape ^ word) * prime
		} else if !afterValue {
			shape = (shape ^ value) * prime
		}
		afterValue = isValue
	}
	return shape
}
