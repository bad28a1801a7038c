package engine

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var wantedReferences = flag.Int("references", 600, "how many references the generated conversations must have")

// A world is a few files, and an agent that works on them at random.
type world struct {
	*host
	*rand.Rand
	root     string
	names    []string
	files    map[string][]string
	versions map[string][][]string // The earlier texts of each file.
	outputs  map[string][]string   // What each command prints.
	messages map[*item]message
	truth    map[*item][]row
	other    *Engine // A second process that serves the same session.
	made     int
}

func newWorld(t *testing.T, seed uint64) *world {
	settings := map[string]any{"budgetTokens": float64(16_000 + seed%4*20_000)}
	w := &world{
		host: newHost(t, t.TempDir(), settings), Rand: rand.New(rand.NewPCG(seed, 0)),
		files: map[string][]string{}, versions: map[string][][]string{}, outputs: map[string][]string{},
		messages: map[*item]message{}, truth: map[*item][]row{},
	}
	w.root, w.other = w.scope.Cwd, New(w.Options)
	header := w.lines(12)
	for _, name := range []string{"a/index.go", "b/index.go", "a/库存-1.go", "b/deep/er.go"} {
		name = path.Join(w.root, name)
		w.names = append(w.names, name)
		w.files[name] = slices.Concat(header, w.lines(40+w.IntN(80)))
	}
	return w
}

func (w *world) lines(count int) []string {
	common := []string{
		"", "}", "\t}", "\tif err != nil {", "\t\treturn wrap(\"booking\", err)",
		"    // 库存不足，需要重新计算",
		"12: not a gutter", "\tlog.Print(\"windows\")\r",
	}
	lines := make([]string, count)
	for i := range lines {
		w.made++
		lines[i] = fmt.Sprintf("\tvalue%d := compute(order, %d)  ", w.made, w.IntN(99))
		if w.IntN(5) < 2 {
			lines[i] = common[w.IntN(len(common))]
		}
	}
	return lines
}

// expect notes that an item stands for lines, the first of which has that number.
func (w *world) expect(it *item, m message, first int, lines []string) {
	m.command = it.call.Command
	w.messages[it] = m
	for i, line := range lines {
		w.truth[it] = append(w.truth[it], row{min(first, 1) * (first + i), line})
	}
}

// look reads a file, or a part of it, in one of the ways that agents do.
func (w *world) look() {
	name, twin := w.names[w.IntN(len(w.names))], w.names[w.IntN(len(w.names))]
	file := w.files[name]
	first := 1 + w.IntN(len(file)/2)
	part := file[first-1 : len(file)-w.IntN(len(file)/3)]
	last := first + len(part) - 1
	switch w.IntN(7) {
	case 0:
		w.expect(w.read(name, 0, file), message{file: name, prefix: ": "}, 1, file)
	case 1:
		w.expect(w.read(name, first, part), message{file: name, prefix: ": "}, first, part)
	case 2:
		command := fmt.Sprintf("cd %s && sed -n '%d,%dp' %s", path.Dir(name), first, last, path.Base(name))
		w.expect(w.bash(command, 0, joined(part)), message{file: name, first: first}, first, part)
	case 3:
		command := fmt.Sprintf("nl -ba %s | sed -n '%d,%dp'", name, first, last)
		w.expect(w.bash(command, 0, numbered("%6d\t%s\n", first, part)), message{file: name, prefix: "\t"}, first, part)
	case 4:
		w.expect(w.bash("tail -30 "+name, 0, joined(file[len(file)-30:])), message{}, 0, file[len(file)-30:])
	case 5:
		both := slices.Concat(file, w.files[twin])
		w.expect(w.bash("cat "+name+" "+twin, 0, joined(both)), message{}, 0, both)
	case 6: // The same command line reads another file in another folder.
		name = w.names[w.IntN(2)]
		w.scope.Cwd = path.Dir(name)
		w.expect(w.bash("cat index.go", 0, joined(w.files[name])), message{file: name, first: 1}, 1, w.files[name])
		w.scope.Cwd = w.root
	}
}

// change inserts, deletes, copies or reverts lines. Half of the time the engine is not told.
func (w *world) change() {
	name := w.names[w.IntN(len(w.names))]
	file := w.files[name]
	w.versions[name] = append(w.versions[name], file)
	at, added := w.IntN(len(file)-10), w.lines(w.IntN(6))
	switch w.IntN(8) {
	case 0:
		w.files[name] = w.versions[name][w.IntN(len(w.versions[name]))]
		return
	case 1:
		w.files[name] = w.files[w.names[w.IntN(len(w.names))]]
		return
	case 2:
		added = file[w.IntN(len(file)-12):][:12]
	}
	removed := file[at:][:w.IntN(3)]
	w.files[name] = slices.Concat(file[:at], added, file[at+len(removed):])
	if w.IntN(2) == 0 {
		w.edit(name, joined(removed), joined(added))
	}
}

// run runs one of a few commands, whose output sometimes changes a little.
func (w *world) run() {
	program := []string{"./report", "./plan"}[w.IntN(2)]
	output := w.outputs[program]
	if output == nil || w.IntN(2) == 0 {
		for range max(1, 30-len(output)) {
			w.made++
			// Lines that are alike would be taken for noise, which is not what is tested here.
			words := strings.Map(func(r rune) rune { return 'g' + r%20 }, fmt.Sprint(w.Uint64(), w.Uint64()))
			output = slices.Insert(slices.Clone(output), w.IntN(len(output)+1), words)
		}
	}
	w.outputs[program] = output
	w.scope.Cwd = path.Join(w.root, []string{".", ".", ".", "a"}[w.IntN(4)])
	w.expect(w.bash(program+[]string{"", "", " -v"}[w.IntN(3)], 0, joined(output)), message{}, 0, output)
	w.scope.Cwd = w.root
}

// inParallel has two processes shorten a read each, with neither knowing of the other's.
func (w *world) inParallel() {
	var commits []func()
	for _, process := range []*Engine{w.Engine, w.other} {
		name := w.names[w.IntN(2)]
		w.calls++
		origin := Origin{ID: fmt.Sprint(w.calls), Tool: Read, Path: name}
		it := &item{call: Call{Scope: w.scope, Origin: origin, Output: numbered("%d: %s\n", 1, w.files[name])}}
		proposal := process.Propose(it.call)
		commits = append(commits, func() {
			it.text = proposal.Commit(proposal.Text).Text
			w.context = append(w.context, it)
		})
		w.expect(it, message{file: name, prefix: ": "}, 1, w.files[name])
	}
	commits[1]()
	commits[0]()
}

// disturb does one of the things that hosts do to a conversation.
func (w *world) disturb() {
	at := w.IntN(len(w.context) + 1)
	switch w.IntN(7) {
	case 0, 1:
		if at < len(w.context) {
			_, _ = w.tool(evictTool, "targets", []string{w.context[at].call.ID}) // It may be too small.
		}
	case 2: // A compaction takes the oldest results.
		w.context = w.context[at/2:]
	case 3:
		if at < len(w.context) && !strings.HasPrefix(w.context[at].call.Command, "./") {
			w.context = slices.Delete(w.context, at, at+1)
		}
	case 4:
		w.Engine, w.other = w.other, New(w.Options)
	case 5:
		w.scope.Parent, w.scope.Fork = w.scope.Session, true
		w.scope.Session = fmt.Sprint("fork", w.calls, "-", w.IntN(1_000_000))
		w.context = w.context[:len(w.context)-min(len(w.context), w.IntN(4))]
	case 6:
		w.inParallel()
	}
}

// check has a fresh reader go through the context, and notes each reference that it followed.
func (w *world) check(patterns map[string]*regexp.Regexp, followed map[string]string) error {
	r := reader{patterns: patterns}
	for _, it := range w.context {
		m, checked := w.messages[it]
		if !checked {
			continue
		}
		m.text, r.followed = it.text, nil
		got, err := r.read(m)
		if err == nil && !it.evicted() && !slices.Equal(got, w.truth[it]) {
			err = fmt.Errorf("the reader took it for %v", got)
		}
		if err != nil {
			return fmt.Errorf("call %s: %w\n%s\nstands for\n%s", it.call.ID, err, it.text, it.call.Output)
		}
		for n, kind := range r.followed {
			followed[fmt.Sprint(w.root, it.call.ID, sum(it.text), n)] = kind
		}
	}
	return nil
}

// Before each request, every result in the context must be understood exactly. A reference is counted once,
// however often it is followed. For a long run, give -references 10000.
func TestAReaderFollowsEveryReferenceToOneText(t *testing.T) {
	const turns, fewestInEach = 60, 5
	patterns, followed, replacements := readerPatterns(), map[string]string{}, 0
	for seed := uint64(0); len(followed) < *wantedReferences; seed++ {
		if int(seed) > *wantedReferences/fewestInEach {
			t.Fatalf("%d conversations have only %d references", seed, len(followed))
		}
		w := newWorld(t, seed)
		actions := []func(){w.look, w.look, w.look, w.look, w.change, w.change, w.change, w.run, w.run, w.disturb}
		for turn := range turns {
			for range 1 + w.IntN(2) {
				actions[w.IntN(len(actions))]()
			}
			replacements += w.request()
			if err := w.check(patterns, followed); err != nil {
				t.Fatalf("seed %d, turn %d, %v", seed, turn, err)
			}
		}
	}
	kinds := map[string]int{}
	for _, kind := range followed {
		kinds[kind]++
	}
	t.Logf("%d references (%v), with %d results evicted or made whole", len(followed), kinds, replacements)
	if len(kinds) < 4 || replacements == 0 {
		t.Error("the conversations no longer have every kind of reference, and replacements")
	}
}
