// Command savings replays a folder of transcripts with thresh's default settings, counts
// with a real tokenizer, and prints a Markdown table. docs/gain.md has the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/tiktoken-go/tokenizer"

	"thresh/internal/provider"
	"thresh/internal/replay"
	"thresh/internal/report"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "savings:", err)
		os.Exit(1)
	}
}

func run(paths []string, w io.Writer) error {
	files, skipped := replay.Find(paths, time.Time{})
	if len(files) == 0 {
		return errors.New("no transcripts; usage: go run ./bench/savings FOLDER")
	}
	count, err := counter()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	var s replay.Summary
	table := "| Cache prices (read, write) | Tool output saved | Prompt tokens saved | Peak context saved | Input cost saved | Edits missed | Runs over 5% dearer |\n" +
		"|---|--:|--:|--:|--:|--:|--:|\n"
	for _, name := range []string{"DeepSeek", "Anthropic"} {
		prices := provider.Model{Provider: name}.Terms()
		if s, err = replay.Run(ctx, files, replay.Options{Count: count, Prices: &prices}); err != nil {
			return err
		} else if skipped = append(skipped, s.Skipped...); len(skipped) > 0 {
			return fmt.Errorf("%s: %s", skipped[0].Path, skipped[0].Reason)
		}
		table += fmt.Sprintf("| %s (%g, %g) | %s | %s | %s | %s | %s | %d |\n", name, prices.CacheRead, prices.CacheWrite,
			report.Saved(s.Output), report.Saved(s.Prompts), report.Saved(s.Peak), report.Saved(s.Cost), report.Percent(s.EditsMissed, s.Edits), s.Dearer)
	}
	_, err = fmt.Fprintf(w, "%s\nA replay of %d conversations with %d requests and %d tool calls, in o200k_base tokens.\n", table, s.Conversations, s.Requests, s.Calls)
	return err
}

// counter remembers its counts, since the tokenizer is slow and each text comes once for each price.
func counter() (func(string) int, error) {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	var known sync.Map
	return func(text string) int {
		if n, ok := known.Load(text); ok {
			return n.(int)
		}
		n, err := codec.Count(text)
		if err != nil {
			panic(err) // only its own pattern's time limit can fail, and it sets none
		}
		known.Store(text, n)
		return n
	}, err
}
