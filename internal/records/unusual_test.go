package records

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWhatStandsOutWithinAColumn(t *testing.T) {
	const rows, planted = 1500, 1000
	r := rand.New(rand.NewPCG(1, 2))
	choose := func(isOdd bool, odd, usual any) any {
		if isOdd {
			return odd
		}
		return usual
	}
	for name, value := range map[string]func(row int) string{
		"a number among others": func(row int) string {
			return fmt.Sprintf("%d/%v/%d/%d", r.IntN(90), choose(row == planted, 3004, r.IntN(9)), r.IntN(90), r.IntN(90))
		},
		"a stuck value": func(row int) string {
			return fmt.Sprintf("%.3f", choose(row >= planted && row < planted+40, 21.5, 21+r.Float64()))
		},
		"a busy client": func(row int) string {
			return fmt.Sprint("u", choose(row%20 == 0 && row <= planted, 31337, 10000+r.IntN(90000)))
		},
		"a duration in two units": func(row int) string {
			return fmt.Sprint(choose(row == planted, "2m41.5s", fmt.Sprint(1+r.IntN(40), "s")))
		},
	} {
		lines := make([]string, rows)
		for row := range lines {
			lines[row] = "served it in " + value(row)
		}
		if found := StandingOut(lines); !slices.Contains(found, planted) || len(found) > 20 {
			t.Errorf("%s: lines %v stand out", name, found)
		}
	}
}

func TestALongValueFarDownStaysInItsColumn(t *testing.T) {
	const format = "%-8s%-24s%s"
	lines := []string{fmt.Sprintf(format, "ID", "STATUS", "NAME")}
	for i := range 2 * gutterRows {
		lines = append(lines, fmt.Sprintf(format, fmt.Sprint("c", i), "Up 2 days", "web"))
	}
	lines = append(lines, lines[0], fmt.Sprintf(format, "last", "Up 2 days (unhealthy)", "db"))
	rows := Tables(lines)[0].Rows
	got, want := rows[len(rows)-1].Values, []string{"last", "Up 2 days (unhealthy)", "db"}
	if !slices.Equal(got, want) || len(rows) != 2*gutterRows+1 {
		t.Errorf("the last of %d rows is %q", len(rows), got)
	}
}
