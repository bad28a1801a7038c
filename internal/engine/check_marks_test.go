package engine

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheIndexOfAWrittenTextMissesNoMark(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("[]#a\n")), 0, 40, -1).Draw(t, "text")
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		w := newWrittenText("a.go", text)
		for _, mark := range []string{text[from:to], text[from:to] + "]", "[" + text[from:to]} {
			if got, want := w.contains(mark), strings.Contains(text, mark); got != want {
				t.Fatalf("contains(%q) = %v", mark, got)
			}
		}
	})
}
