package engine

import (
	"fmt"
	"strings"
	"testing"
)

// isFolded reads a file again, and reports whether the engine took its lines to be in view.
func (h *host) isFolded(name string) bool {
	file := goSource(name, 30)
	return !strings.Contains(h.read("/p/"+name+".go", 0, file).text, file[51])
}

func TestTwoProcessesShareOneConversation(t *testing.T) {
	dir := t.TempDir()
	first, second := newHost(t, dir, nil), newHost(t, dir, nil)
	second.calls = 100
	first.isFolded("A")
	first.isFolded("B")
	if !second.isFolded("A") {
		t.Error("the second process does not know what the first showed")
	}
	second.Forget(second.scope)
	if first.isFolded("B") {
		t.Error("the first process refers to what the second was told is gone")
	}
}

func TestAForkInheritsOnlyUpToItsPoint(t *testing.T) {
	h := newHost(t, t.TempDir(), nil)
	for _, name := range []string{"A", "B"} {
		h.isFolded(name)
		h.request()
	}
	h.Status(h.scope, new(false))

	h.scope.Session, h.scope.Parent, h.scope.Fork, h.scope.ForkedAt = "fork", "main", true, "1"
	if status := h.Status(h.scope, nil); !status.On || len(status.Steps) != 1 {
		t.Errorf("the fork is on: %v, with %d requests", status.On, len(status.Steps))
	}
	if before, after := h.isFolded("A"), h.isFolded("B"); !before || after {
		t.Errorf("the fork sees the read before its point: %v, and the one after it: %v", before, after)
	}

	h.scope.Session, h.scope.ForkedAt, h.scope.ForkedEmpty = "early fork", "", true
	if h.isFolded("A") {
		t.Error("a fork from before the first call refers to it")
	}
}

func TestAShortLivedProcessReadsTheEndOfALogAndAllItsFacts(t *testing.T) {
	h := newHost(t, t.TempDir(), nil)
	h.scope.Parent = "origin"
	for h.Store.LogSize(logOf(h.Store, "main").name) < 2*recentBytes {
		h.isFolded(fmt.Sprint("F", h.calls))
	}
	last := fmt.Sprint("F", h.calls-1)

	h.restart()
	h.ShortLived = true
	c := h.loadConversation("main")
	if len(c.entries) > h.calls*2/3 || c.parent != "origin" {
		t.Errorf("it read %d of %d results, and the parent is %q", len(c.entries), h.calls, c.parent)
	}
	if newest, oldest := h.isFolded(last), h.isFolded("F0"); !newest || oldest {
		t.Errorf("it refers to the newest result: %v, and to the oldest: %v", newest, oldest)
	}
}

func FuzzLog(f *testing.F) {
	h := newHost(f, f.TempDir(), nil)
	h.isFolded("A")
	h.isFolded("A")
	h.must(evictTool, "targets", "1")
	h.request()
	f.Add(h.Store.ReadLog(logOf(h.Store, "main").name, 0))
	f.Fuzz(func(t *testing.T, log []byte) {
		h := newHost(t, t.TempDir(), nil)
		if err := h.Store.Append(logOf(h.Store, "main").name, log); err != nil {
			t.Fatal(err)
		}
		h.calls = 100
		h.request()
		if h.isFolded("New") {
			t.Error("a file that was never read was taken to be in view")
		}
	})
}
