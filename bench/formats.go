package main

import (
	"fmt"
	"io"
	"math/rand/v2"
)

// A format is a kind of output, with the command that prints it.
type format struct {
	title, line, head string
	piece             kind
}

func csvRow(r *rand.Rand) string {
	return fmt.Sprintf("%d,%s,%.2f,%s\n", r.Uint32(), name(r), r.ExpFloat64(), name(r))
}

func jsonLine(r *rand.Rand) string {
	return fmt.Sprintf(`{"id":%d,"job":%q,"cost":%.2f}`+"\n", r.Uint32(), name(r), r.ExpFloat64())
}

func serverLog(r *rand.Rand) string {
	return fmt.Sprintf("INFO request %d for /api/%s took %.1f ms\n", r.Uint32(), name(r), r.ExpFloat64())
}

func paragraph(r *rand.Rand) string {
	return fmt.Sprintf("<div><p>Each %s needs a <a href=\"/%d\">%s</a>.</p></div>\n", name(r), r.Uint32(), name(r))
}

func finding(r *rand.Rand) string {
	return fmt.Sprintf("src/%s.py:%d:1: F401 `%s` imported but unused\n", name(r), 1+r.IntN(1000), name(r))
}

// formats measures the shortening of data and pages, and a query of stored rows.
func (b *bench) formats() {
	sizes := []int{usual, 10 * usual, 1000 * usual}
	table("Data and pages (CPU time, peak memory)", "Output", "20 KB", "200 KB", "20 MB")
	csv := format{"CSV", "./report", "id,job,cost,owner\n", csvRow}
	for _, f := range []format{
		csv,
		{"JSON lines", "./report", "", jsonLine},
		{"A server's log", "docker logs api", "", serverLog},
		{"HTML", "curl example.com", "<!doctype html><html><body>\n", paragraph},
		{"A linter's findings", "ruff check", "", finding},
	} {
		b.rowBySize(f.title, sizes, func(size int) func() job {
			return func() job { return b.filterFormat(f, size) }
		})
	}
	b.rowBySize("`recall --rows` on that CSV", sizes, func(size int) func() job {
		key := keyIn(b.output(b.filterFormat(csv, size)))
		if key == "" {
			return nil // A small table is shown whole.
		}
		return always(command(b.thresh, "recall", key, "--rows", "where cost>1 sort -cost limit 5"))
	})
}

func (b *bench) filterFormat(f format, size int) job {
	printed := b.create("printed", func(w io.Writer) {
		must(io.WriteString(w, f.head))
		b.generate(w, f.piece, size, "")
	})
	return command(b.thresh, "filter", "--command", f.line).reading(printed)
}
