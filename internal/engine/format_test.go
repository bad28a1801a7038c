package engine

import (
	"fmt"
	"os"
	"testing"

	"thresh/internal/ledger"
)

// testdata/format1 is a store as format 1 writes it. It must never be regenerated: every later thresh has to open it.
func TestAStoreOfFormat1Opens(t *testing.T) {
	h := newHost(t, t.TempDir(), nil)
	if err := os.CopyFS(h.Store.Dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	file := func(name string) (lines []string) {
		for i := range 30 {
			lines = append(lines, fmt.Sprintf("line %d of the file %s, which is long enough", i+1, name))
		}
		return lines
	}
	if got := h.must(retrieveTool, "key", "qw487839280"); got != numbered("%d: %s\n", 1, file("b")) {
		t.Errorf("the evicted text is\n%s", got)
	}
	h.calls = 2
	// Its results have no handles, so nothing refers to them. They can still be evicted.
	h.wants(h.must(evictTool, "targets", "a.txt"), "evicting 1 result")
	h.wants(h.read("a.txt", 0, file("a")).text, file("a")[14])
	var kinds []ledger.Kind
	err := ledger.Backward(h.Store, func(r ledger.Record) bool { kinds = append(kinds, r.Kind); return true })
	if got := fmt.Sprint(kinds); err != nil || got != "[request replacement retrieval result result]" {
		t.Errorf("the ledger holds %s, %v", got, err)
	}
}
