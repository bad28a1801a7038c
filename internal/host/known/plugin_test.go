package known

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"thresh/internal/install"
)

func TestPluginsAreInstalledWithAllThatTheyImport(t *testing.T) {
	site := install.Site{Project: t.TempDir(), Binary: `C:\it's "here"` + "\u2028\n${x}\\thresh.exe"}
	relative := regexp.MustCompile(`(?m)^[^/].* from '(\.[^']+)'`)
	for _, name := range []string{"claude", "opencode", "pi"} {
		h, _ := Named(name)
		sources := map[string]string{}
		for _, f := range h.Files(site) {
			source, err := f.Edit(nil, true)
			if err != nil || len(source) == 0 {
				t.Errorf("%s is empty (%v)", f.Path, err)
			}
			sources[f.Path] = string(source)
		}
		binary := ""
		for path, source := range sources {
			for _, match := range relative.FindAllStringSubmatch(source, -1) {
				if sources[filepath.Join(filepath.Dir(path), match[1])] == "" {
					t.Errorf("%s imports %s, which is not installed", path, match[1])
				}
			}
			if name == "claude" && strings.Contains(source, "'node:") {
				t.Errorf("%s needs Node, which a mod does not have", path)
			}
			if literal, ok := strings.CutPrefix(source, "export const binary = "); ok {
				_ = json.NewDecoder(strings.NewReader(literal)).Decode(&binary)
			}
		}
		if binary != site.Binary {
			t.Errorf("%s would run %q, not %q", name, binary, site.Binary)
		}
	}
}
