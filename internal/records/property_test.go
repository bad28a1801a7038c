package records

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"
)

// briefLines returns lines as the model reads them, or nil if they have no pattern.
func briefLines(lines []string) []string {
	set := LikeLines(lines)
	if set == nil {
		return nil
	}
	set.Abbreviate(len(letters), lines)
	form, text := set.Brief(), slices.Clone(lines)
	first := -1
	for n, row := range set.Rows {
		text[row.At] = form.Rows[n]
		if first < 0 && row.Kind.Letter != "" {
			first = row.At
		}
	}
	return slices.Insert(text, max(first, 0), form.Heading...)
}

// formats are lines of logs in several languages. Each takes a time, an id, a state and an amount.
func formats() []string {
	return []string{
		"%s INFO [worker] finished job %v with state=%v in %vms",
		"%s;Hinweis;Palette %v eingelagert (%v), Gewicht: %v kg",
		"%s [情報] 受注番号%vを登録しました（%v）%vバイト",
		"%s загружен файл архив/%v состояние «%v» за %v мс",
		`10.0.0.1 - - [%s +0000] "GET /items/%v HTTP/1.1" %v %v "-" "curl/8.1"`,
		"%s 주문 %v 처리 완료 상태: %v 소요 %v 초",
	}
}

func clock(second int) string {
	const day = 24 * 60 * 60
	return fmt.Sprintf("2026-03-%02dT%02d:%02d:%02dZ", 1+second/day, second/3600%24, second/60%60, second%60)
}

func TestAReaderRebuildsLikeLines(t *testing.T) {
	values := rapid.SampledFrom([]string{
		"7", "-0.5", "1,024", "a/b.go", "10.0.0.2:80", "北京", "x_y", "two words", `"a  b"`, "", "{1}", "A", "12:30",
	})
	odd := rapid.SampledFrom([]string{"A", "B 1 2 3", "one two three four", "", "  at run (a.js:3)", "1 2"})
	abbreviated := 0
	rapid.Check(t, func(t *rapid.T) {
		used := rapid.SliceOfN(rapid.SampledFrom(formats()), 1, 3).Draw(t, "formats")
		states := rapid.SliceOfN(values, 1, 3).Draw(t, "states")
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var lines []string
		for i := range rapid.IntRange(30, 200).Draw(t, "lines") {
			lines = append(lines,
				fmt.Sprintf(used[r.IntN(len(used))], clock(i*700), r.IntN(9999), states[r.IntN(len(states))], r.IntN(99)))
		}
		for _, line := range rapid.SliceOfN(odd, 0, 2).Draw(t, "odd lines") {
			lines[r.IntN(len(lines))] = line
		}
		brief := briefLines(lines)
		if brief == nil {
			return
		}
		if len(brief) > len(lines) {
			abbreviated++
		}
		if got := readFillIns(brief); !slices.Equal(got, lines) {
			t.Fatalf("%s\nreads as\n%s", strings.Join(brief, "\n"), strings.Join(got, "\n"))
		}
	})
	if abbreviated < 50 {
		t.Errorf("only %d texts had a brief form", abbreviated)
	}
}

func TestAReaderRebuildsJSONRecords(t *testing.T) {
	type object = map[string]any
	values := rapid.SampledFrom([]any{
		nil, true, 7.0, "7", "true", "", " a", "a b", "a\tb\n", `"q"`, "北京", `\`, "[1]", "-", "a=b", "{id}",
		[]any{1.0, "x"}, object{}, object{"k": 1.0, "x.y": "z"}, []any{object{"n": "bug"}, object{"n": "ui"}},
	})
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		records := make([]any, rapid.IntRange(12, 40).Draw(t, "records"))
		for i := range records {
			records[i] = object{"id": float64(i), "kind": "order", "url": fmt.Sprint("https://shop.example/orders/", i)}
			if login := fmt.Sprint("u", r.IntN(5)); r.IntN(3) > 0 {
				records[i].(object)["user"] = object{"login": login, "bot": false, "home": "https://shop.example/" + login}
			}
		}
		for _, key := range []string{"a", "b", "c d"} {
			usual, other := values.Draw(t, "usual"), values.Draw(t, "other")
			rarity := rapid.SampledFrom([]int{2, 20}).Draw(t, "rarity")
			for _, record := range records {
				record.(object)[key] = usual
				if r.IntN(rarity) == 0 {
					record.(object)[key] = other
				} else if r.IntN(rarity) == 0 {
					delete(record.(object), key)
				}
			}
		}
		text, _ := json.MarshalIndent(records, "", " ")
		value, _, _ := Parse(string(text))
		form := value.Parts(false)[0].Form
		rows := readTable(slices.Concat(form.Heading, form.Rows))
		for i, record := range records {
			got, want := object{}, object{}
			addLeaves(want, "", record)
			for name, cell := range rows[i] {
				addLeaves(got, name, readJSONCell(cell))
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\n%s\nreads as %v\nwant %v", strings.Join(form.Heading, "\n"), form.Rows[i], got, want)
			}
		}
	})
}

// printTable draws rows, of which the first is the header, as one of several tools would.
func printTable(style string, rows [][]string) []string {
	if style == "csv" {
		var b strings.Builder
		_ = csv.NewWriter(&b).WriteAll(rows)
		return strings.Split(strings.TrimSuffix(b.String(), "\n"), "\n")
	}
	const width = 14
	frame := map[string][3]string{"psql": {" ", " | ", ""}, "box": {"│ ", " │ ", " │"}, "padded": {"", "   ", ""}}[style]
	var lines []string
	for _, row := range rows {
		cells := make([]string, len(row))
		for c, cell := range row {
			cells[c] = runewidth.FillRight(cell, width)
		}
		lines = append(lines, frame[0]+strings.Join(cells, frame[1])+frame[2])
	}
	if style != "padded" {
		lines = slices.Insert(lines, 1, strings.Repeat("-", width*len(rows[0])))
	}
	return lines
}

func TestAReaderRebuildsTables(t *testing.T) {
	cells := rapid.SampledFrom([]string{"", "-", "7.5", "a b", "a  b", "x|y", "x | y", "北京 市", `"q"`, "a,b", "k=v", "  indented"})
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := [][]string{{"id", "name", "state", "note"}}
		for i := range rapid.IntRange(12, 40).Draw(t, "rows") {
			rows = append(rows, []string{fmt.Sprint(i), strings.Repeat("n", 1+r.IntN(9)), "paid", fmt.Sprint("n", i)})
		}
		for _, cell := range rapid.SliceOfN(cells, 0, 4).Draw(t, "cells") {
			rows[1+r.IntN(len(rows)-1)][1+r.IntN(3)] = cell
		}
		style := rapid.SampledFrom([]string{"csv", "psql", "box", "padded"}).Draw(t, "style")
		printed := printTable(style, rows)
		tables := Tables(printed)
		if len(tables) != 1 || len(tables[0].Rows) != len(rows)-1 {
			t.Fatalf("not one whole table:\n%s", strings.Join(printed, "\n"))
		}
		form := tables[0].Brief()
		for i, got := range readTable(slices.Concat(form.Heading, form.Rows)) {
			for c, name := range rows[0] {
				if readPlainCell(got[name]) != rows[i+1][c] {
					t.Fatalf("%s\n%s\nreads as %q, want %q", strings.Join(form.Heading, "\n"), form.Rows[i], got, rows[i+1])
				}
			}
		}
	})
}

// A series is rows of a time, an id, a state and an amount, with one thing planted in it.
type series struct {
	lines  []string
	wanted []string // ids of the rows that show it
}

func drawSeries(t *rapid.T, size int) series {
	const header = "time,id,state,amount"
	format := rapid.SampledFrom(append(formats(), "%s,%v,%v,%v", `{"t":%q,"id":%v,"s":%q,"n":%v}`)).Draw(t, "format")
	planted := rapid.SampledFrom([]string{"outlier", "duplicate", "rare value", "gap"}).Draw(t, "planted")
	at := rapid.IntRange(1, size-1).Draw(t, "at")
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	states := rapid.SampledFrom([][]string{{"200"}, {"open", "paid", "sent"}, {"完了", "保留"}}).Draw(t, "states")
	var s series
	if format[2] == ',' {
		s.lines = []string{header}
	}
	ids, second := r.Perm(size), 0
	idOf := func(i int) string { return fmt.Sprint(7_000_000 + 3*ids[i]) }
	for i := range size {
		id, state, amount := idOf(i), states[r.IntN(len(states))], 100+r.IntN(200)
		second += 1 + r.IntN(3)
		if i == at {
			switch s.wanted = []string{id}; planted {
			case "outlier":
				amount = 9000
			case "duplicate":
				id = idOf(r.IntN(at))
				s.wanted = []string{id, id}
			case "rare value":
				state = rapid.SampledFrom([]string{"404", "void", "取消"}).Draw(t, "rare value")
			case "gap":
				second, s.wanted = second+600, []string{idOf(i - 1), id}
			}
		}
		s.lines = append(s.lines, fmt.Sprintf(format, clock(second), id, state, amount))
	}
	return s
}

func (s series) check(t *rapid.T, shown string) {
	rest := shown
	for _, id := range s.wanted {
		var found bool
		if _, rest, found = strings.Cut(rest, id); !found {
			t.Fatalf("%v are not all in\n%s", s.wanted, shown)
		}
	}
}

func TestASampleShowsWhatWasPlanted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSeries(t, rapid.IntRange(maxNamedRows+1, 2500).Draw(t, "size"))
		set, _ := Bulk(strings.Join(s.lines, "\n"))
		if set == nil {
			set = LikeLines(s.lines)
			set.Abbreviate(len(letters), s.lines)
		}
		sample, shown := set.Sample(set.Brief(), Budget{Most: 24 << 10}), slices.Clone(s.lines)
		for n, row := range set.Rows {
			shown[row.At] = sample.Rows[n]
		}
		shown = slices.DeleteFunc(shown, func(line string) bool { return line == "" })
		if len(shown) > 80 {
			t.Fatalf("%d rows stand out:\n%s", len(shown), strings.Join(shown, "\n"))
		}
		s.check(t, strings.Join(shown, "\n"))
	})
}

func TestAStreamShowsWhatWasPlanted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSeries(t, rapid.IntRange(1500, 6000).Draw(t, "size"))
		var stream Stream
		for _, line := range s.lines {
			stream.Add(line)
		}
		_, rows, _ := strings.Cut(stream.Report(8<<10), "[Lines that stand out")
		s.check(t, rows)
	})
}

func addSeeds(f *testing.F) {
	rows := [][]string{{"id", "name", "note"}}
	var log, objects []string
	for i := range 12 {
		rows = append(rows, []string{fmt.Sprint(i), "北京 市", "x|y"})
		log = append(log, fmt.Sprintf(formats()[i%2*2], clock(i), i, "ok", i), fmt.Sprintf(formats()[4], clock(i), i, 1, i))
		objects = append(objects, fmt.Sprintf(`{"id":%d,"a":{"b":[{"c":'d'}]},"t":Decimal('1')}`, i))
	}
	for _, style := range []string{"csv", "psql", "box", "padded"} {
		f.Add(strings.Join(printTable(style, rows), "\n"))
	}
	f.Add(strings.Join(log, "\n"))
	f.Add(strings.Join(objects, "\n"))
	f.Add("[" + strings.Join(objects, ",") + "]")
}

// Whatever is taken for rows must keep each of its words, and must not break a sample or a stream.
func FuzzRows(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		var sets []*Set
		if set := LikeLines(lines); set != nil {
			set.Abbreviate(len(letters), lines)
			sets = append(sets, set)
		}
		for _, table := range Tables(lines) {
			sets = append(sets, table.Set)
		}
		for _, d := range JoinStreams(AppendDocuments(nil, text, 0)) {
			for _, part := range d.Parts(true) {
				if part.Table != nil {
					sets = append(sets, part.Table)
				}
			}
		}
		for _, set := range sets {
			form := set.Brief()
			brief := strings.Join(slices.Concat(form.Heading, form.Rows), "\n")
			for _, row := range set.Rows {
				for _, word := range strings.FieldsFunc(row.Text, func(r rune) bool { return r < 'a' || r > 'z' }) {
					if !strings.Contains(brief, word) {
						t.Fatalf("%q is not in\n%s", word, brief)
					}
				}
			}
			set.Sample(form, BudgetFor(form.Size(), form.Size()/2)).Lines()
		}
		var stream Stream
		for _, line := range lines {
			stream.Add(line)
		}
		if report := stream.Report(2000); len(report) > 2000 {
			t.Errorf("a report of %d bytes", len(report))
		}
	})
}

func BenchmarkStream(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	var lines []string
	for i := range 100_000 {
		lines = append(lines, fmt.Sprintf(formats()[0], clock(i), r.IntN(1e9), "done", r.IntN(400)))
	}
	b.SetBytes(int64(sizeOf(lines)))
	for b.Loop() {
		var stream Stream
		for _, line := range lines {
			stream.Add(line)
		}
	}
}
