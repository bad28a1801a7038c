package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tiktoken-go/tokenizer"
)

// A capture is a real command's output, with what rtk 0.45.0 made of the same command.
type capture struct {
	Name, Command, Family     string
	Exit, RtkTokens, RtkFacts int
	Facts                     [][]string // A fact is kept if all its strings are shown.
}

type tally struct{ cases, facts, raw, tokens, kept, rtkTokens, rtkKept int }

func (t tally) plus(u tally) tally {
	t.cases += u.cases
	t.facts += u.facts
	t.raw += u.raw
	t.tokens += u.tokens
	t.kept += u.kept
	t.rtkTokens += u.rtkTokens
	t.rtkKept += u.rtkKept
	return t
}

func (t tally) print(title string) {
	cells := []string{title}
	for _, figure := range []int{t.cases, t.raw, t.tokens, t.rtkTokens, t.facts, t.kept, t.rtkKept} {
		cells = append(cells, fmt.Sprint(figure))
	}
	row(cells...)
}

func (b *bench) savings() {
	b.commandSavings()
	fmt.Print("\n### Replayed conversations\n\n")
	if b.transcripts == "" {
		fmt.Println("Skipped: set TRANSCRIPTS.")
		return
	}
	replay := exec.Command("go", "run", "./bench/savings", b.transcripts)
	replay.Stdout, replay.Stderr = os.Stdout, os.Stderr
	check(replay.Run())
}

func (b *bench) commandSavings() {
	folder, codec := filepath.Join(b.root, "bench", "testdata"), must(tokenizer.Get(tokenizer.O200kBase))
	families := map[string]tally{}
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(folder, "cases.jsonl"))))) {
		var c capture
		check(json.Unmarshal([]byte(line), &c))
		raw := filepath.Join(folder, c.Name+".txt")
		filter := command(b.thresh, "filter", "--command", c.Command, "--exit", fmt.Sprint(c.Exit))
		shown := b.output(filter.reading(raw))
		t := tally{cases: 1, facts: len(c.Facts), rtkTokens: c.RtkTokens, rtkKept: c.RtkFacts}
		t.raw, t.tokens = must(codec.Count(string(must(os.ReadFile(raw))))), must(codec.Count(shown))
		for _, fact := range c.Facts {
			if !slices.ContainsFunc(fact, func(part string) bool { return !strings.Contains(shown, part) }) {
				t.kept++
			}
		}
		families[c.Family] = families[c.Family].plus(t)
	}

	table("Command output (o200k_base tokens)",
		"Family", "Cases", "Raw", "thresh", "rtk 0.45.0", "Facts", "thresh keeps", "rtk keeps")
	// Three long logs would drown all the rest, so they stand apart.
	logs := families["logs"]
	delete(families, "logs")
	var all tally
	for _, family := range slices.Sorted(maps.Keys(families)) {
		families[family].print(family)
		all = all.plus(families[family])
	}
	all.print("**All of these**")
	logs.print("logs")
}
