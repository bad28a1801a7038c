package call

import (
	"reflect"
	"strings"
	"testing"
)

const samplePatch = `*** Begin Patch
*** Add File: new.txt
+one
+two
*** Update File: old.go
*** Move to: moved.go
@@ func main() {
 kept
-gone
+come

@@
-a
+b
 *** Delete File: quoted.txt
*** End of File
*** Delete File: junk.txt
*** End Patch
`

func TestChanges(t *testing.T) {
	edits := func(path string, hunks ...Hunk) []Change { return []Change{{Path: path, Hunks: hunks}} }
	replaces := func(path, content string) []Change {
		return []Change{{Path: path, Action: Replaces, Hunks: []Hunk{{New: content}}}}
	}
	quoted := "*** Delete File: quoted.txt\n"
	patched := []Change{
		replaces("new.txt", "one\ntwo\n")[0],
		{Path: "old.go", MovedTo: "moved.go", Hunks: []Hunk{
			{Old: "kept\ngone\n\n", New: "kept\ncome\n\n"}, {Old: "a\n" + quoted, New: "b\n" + quoted},
		}},
		{Path: "junk.txt", Action: Deletes},
	}
	ab := Hunk{Old: "a", New: "b"}
	for name, c := range map[string]struct {
		tool  Kind
		input string
		want  []Change
	}{
		"an edit":    {Edit, `{"filePath":"f","oldString":"a","newString":"b"}`, edits("f", ab)},
		"everywhere": {Edit, `{"path":"f","old_str":"a","replace_all":true}`, edits("f", Hunk{"a", "", true})},
		"several edits": {
			Edit, `{"path":"f","edits":[{"oldText":"a","newText":"b"},{"new_string":"c"}]}`,
			edits("f", ab, Hunk{New: "c"}),
		},
		"a cell":          {Edit, `{"notebook_path":"f","new_source":"c"}`, edits("f", Hunk{New: "c"})},
		"a write":         {Write, `{"file_path":"f","content":"x"}`, replaces("f", "x")},
		"an empty write":  {Write, `{"file_path":"f"}`, replaces("f", "")},
		"a patch":         {Edit, `{"input":"` + strings.ReplaceAll(samplePatch, "\n", `\n`) + `"}`, patched},
		"a patch in CRLF": {Other, `{"patch":"` + strings.ReplaceAll(samplePatch, "\n", `\r\n`) + `"}`, patched},
		"an MCP write":    {Other, `{"path":"f","content":"x"}`, replaces("f", "x")},
		"an MCP append":   {Other, `{"path":"f","content":"x","mode":"append"}`, edits("f", Hunk{New: "x"})},
		"MCP files":       {Other, `{"files":[{"path":"f","content":"x"}]}`, replaces("f", "x")},
		"an MCP move":     {Other, `{"source":"f","destination":"g"}`, []Change{{Path: "f", MovedTo: "g"}}},
		"an MCP read":     {Other, `{"path":"f"}`, nil},
		"an MCP message":  {Other, `{"content":"hello"}`, nil},
		"a command":       {Bash, `{"command":"ls","path":"f","content":"x"}`, nil},
	} {
		call := Call{Origin: Origin{Tool: c.tool}, Input: []byte(c.input)}
		if got := call.Changes(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestArgumentTextHasValuesAtAnyDepthAndNoKeys(t *testing.T) {
	call := Call{Input: []byte(`{"a" : "one", "b": [1, {"c": "tw\"o"}], "d": "x:"}`)}
	if got := call.ArgumentText(); got != "one\ntw\"o\nx:\n" {
		t.Errorf("got %q", got)
	}
}

func TestCarries(t *testing.T) {
	caps := Caps{Room: 10, LongestLine: 4, Loses: "\r"}
	for text, want := range map[string]bool{
		"abc\nabc\n": true, "abcde": false, "a\r\n": false, "a\nb\nc\nd\ne\nf": false,
	} {
		if caps.Carries(text) != want || !(Caps{}).Carries(text) {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(samplePatch)
	f.Fuzz(func(t *testing.T, patch string) {
		for _, change := range parsePatch(patch) {
			if change.Action == Replaces && len(change.Hunks) != 1 {
				t.Errorf("a whole file has %d hunks", len(change.Hunks))
			}
		}
	})
}
