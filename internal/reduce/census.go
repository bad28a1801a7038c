package reduce

import (
	"slices"
	"strconv"
	"strings"

	"thresh/internal/lineclass"
)

const (
	minLikeRows = 20 // fewer rows than this show no pattern
	maxShapes   = 24 // a column with more holds names or prose
	maxValues   = 8  // a column with more holds measurements or ids, not codes
	outlier     = 10 // times the column's mean
)

// A census counts what stands in each column of like rows, which are lines of a log or
// records of JSON, to tell the odd row from the routine ones.
type census struct {
	rows    int
	columns []column
}

type column struct {
	values tally[string]
	shapes tally[uint64] // in use once there are too many values
	sum    float64
	others int // fields that are not numbers
}

// A tally counts up to a limit of distinct keys, and then gives up.
type tally[K comparable] struct {
	keys   []K
	counts []int
	full   bool
}

func (t *tally[K]) add(key K, count, limit int) {
	if i := slices.Index(t.keys, key); i >= 0 {
		t.counts[i] += count
	} else if len(t.keys) < limit {
		t.keys, t.counts = append(t.keys, key), append(t.counts, count)
	} else {
		t.full = true
	}
}

// stands reports whether key is rare among rows, or is asked about for the first time.
func (t *tally[K]) stands(key K, rows int) bool {
	i := slices.Index(t.keys, key)
	if t.counts[i] <= max(2, rows/100) {
		return true
	}
	if t.counts[i] > rows {
		return false
	}
	t.counts[i] = rows + 1
	return true
}

// takeCensus reads rows 0 to n-1, which must have the same number of fields.
func takeCensus(n int, fieldsOf func(row int) []string) *census {
	c := &census{rows: n, columns: make([]column, len(fieldsOf(0)))}
	for row := range n {
		for i, field := range fieldsOf(row) {
			c.columns[i].add(field, n)
		}
	}
	return c
}

func (col *column) add(field string, rows int) {
	if value, ok := magnitude(field); ok {
		col.sum += value
	} else {
		col.others++
	}
	shapes := min(maxShapes, rows/3)
	if !col.values.full {
		// A time of day is no code, however few there are.
		if col.values.full = len(col.values.keys) == 0 && like(field, "*#:#:#*"); !col.values.full {
			col.values.add(field, 1, min(maxValues, rows/5))
		}
		if !col.values.full {
			return
		}
		for i, value := range col.values.keys {
			col.shapes.add(lineclass.Shape(value), col.values.counts[i], shapes)
		}
	}
	if !col.shapes.full {
		col.shapes.add(lineclass.Shape(field), 1, shapes)
	}
}

// count returns the number of columns that hold words of a template, and of those that hold names.
func (c *census) count() (template, names int) {
	for _, col := range c.columns {
		if col.shapes.full {
			names++
		} else if !col.values.full && strings.IndexFunc(col.values.keys[0], isWordRune) == 0 {
			template++
		}
	}
	return template, names
}

func isWordRune(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= 0x3000 }

// odd reports whether a row has to be seen: it holds something rare, an outlying number,
// or the first example of something common. Rows must be given in order, once each.
func (c *census) odd(fields []string) bool {
	odd := false
	for i, field := range fields {
		switch col := &c.columns[i]; {
		case !col.values.full:
			odd = col.values.stands(field, c.rows) || odd
		case !col.shapes.full:
			odd = len(col.shapes.keys) > 1 && col.shapes.stands(lineclass.Shape(field), c.rows) || odd
			if value, _ := magnitude(field); col.others <= c.rows/10 && value > outlier*col.sum/float64(c.rows) {
				odd = true
			}
		}
	}
	return odd
}

// magnitude returns the value of a field such as 12, 0.5 or 306ms.
func magnitude(field string) (float64, bool) {
	end := numberEnd(field, 0)
	if unit := field[end:]; end == 0 || unit != "" && unit != "ms" && unit != "s" && unit != "%" {
		return 0, false
	}
	value, err := strconv.ParseFloat(field[:end], 64)
	return value, err == nil
}
