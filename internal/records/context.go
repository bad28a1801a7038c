package records

import "slices"

const (
	maxCycleLines = 30
	maxGroups     = 64
	maxGroupings  = 2 // columns that are tried as the name of a group
	maxGrouped    = 8 // columns of numbers that are judged within each group
)

// cycle returns how many lines one round takes, if like lines come in rounds as the lines of a request do, or else 0.
// The evidence is a pattern that recurs at even distances.
func (s *Set) cycle() int {
	distances, last := map[*Kind][]int{}, map[*Kind]int{}
	for _, row := range s.Rows {
		if before, seen := last[row.Kind]; seen {
			distances[row.Kind] = append(distances[row.Kind], row.At-before)
		}
		last[row.Kind] = row.At
	}
	longest := 0
	for _, all := range distances {
		slices.Sort(all)
		const outside = 10 // one distance in this many may be shorter, and one longer
		short, long := all[len(all)/outside], all[len(all)-1-len(all)/outside]
		if short > 1 && long <= 2*short && long <= maxCycleLines && 2*long*len(all) > len(s.Rows) {
			longest = max(longest, long)
		}
	}
	return longest
}

// around returns the rows that may be of the same round as a line that stands out, since the line itself may not
// say what it is about. Such a line is the first find of its sort, or is no row at all.
func (s *Set) around(finds []find) []int {
	reach := s.cycle() - 1
	if s.isTable() || reach < 1 {
		return nil
	}
	var rows []int
	addNear := func(n, line int) {
		for near := max(0, n-reach); near < min(len(s.Rows), n+reach+1); near++ {
			if distance := s.Rows[near].At - line; -reach <= distance && distance <= reach {
				rows = append(rows, near)
			}
		}
	}
	for _, line := range s.others {
		n, _ := slices.BinarySearchFunc(s.Rows, line, func(row Row, at int) int { return row.At - at })
		if n > 0 && n < len(s.Rows) {
			addNear(n, line)
		}
	}
	for _, f := range finds {
		if f.rank == 0 {
			addNear(f.at, s.Rows[f.at].At)
		}
	}
	return rows
}

// groupOutliers finds the numbers that are ordinary in their column but not among the rows that share a name,
// as where one column holds the readings of several sensors.
func (s *Set) groupOutliers(sv *survey) []find {
	var finds []find
	for _, kind := range sv.order {
		columns := sv.kinds[kind].columns
		var names, numbers []int
		for c := range columns {
			groups := len(columns[c].values.entries)
			if columns[c].isNumeric() && !columns[c].isOrdered() && groups != 1 && len(numbers) < maxGrouped {
				numbers = append(numbers, c)
			} else if !columns[c].isNumeric() && groups > 1 && groups <= maxGroups && len(names) < maxGroupings {
				names = append(names, c)
			}
		}
		for _, name := range names {
			for _, c := range numbers {
				finds = s.appendGroupOutliers(finds, kind, name, c, &columns[c])
			}
		}
	}
	return finds
}

func (s *Set) appendGroupOutliers(finds []find, kind *Kind, name, place int, whole *column) []find {
	var reader numberReader
	var groups []*spread
	byName := map[string]*spread{}
	for n, row := range s.Rows {
		if row.Kind != kind {
			continue
		}
		group := byName[row.Values[name]]
		if group == nil {
			group = &spread{}
			byName[row.Values[name]], groups = group, append(groups, group)
		}
		if number, of, ok := reader.read(row.Values[place]); ok && of == whole.measure {
			group.add(&reading{number: number, cell: cell{spot{at: n}, row.Values[place]}})
		}
	}
	for _, group := range groups {
		// Only a group that keeps to a part of the column's range says more than the column does.
		if group.count < maxSightings || 2*group.width() > whole.numbers.width() {
			continue
		}
		above, below := group.outliers()
		for _, r := range slices.Concat(above[:min(len(above), 1)], below[:min(len(below), 1)]) {
			finds = append(finds, find{r.cell, 1, place})
		}
	}
	return finds
}
