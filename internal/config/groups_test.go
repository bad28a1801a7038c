package config

import (
	"slices"
	"testing"
)

func TestEachSettingIsInOneGroup(t *testing.T) {
	var grouped, all []string
	for _, group := range Groups() {
		grouped = append(grouped, group.Settings...)
	}
	for _, field := range Defaults().Schema() {
		all = append(all, field.Name)
	}
	slices.Sort(grouped)
	slices.Sort(all)
	if !slices.Equal(grouped, all) {
		t.Errorf("the groups hold %v, want %v", grouped, all)
	}
}
