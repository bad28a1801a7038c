package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"thresh/internal/config"
)

const deployFilter = `maskSecrets = false
[filters.deploy]
description = "Steps\u001b[2J"
match_command = '^deploy'
strip_lines_matching = ['^step']
[[tests.deploy]]
name = "steps go"
input = "step 1\ndone"
expected = "done"
`

// filterProject returns what saves a project's file, and what runs `thresh filters` there.
func filterProject(t *testing.T) (save func(text string), run func(args ...string) (string, error)) {
	home := t.TempDir()
	a := &app{dirs: config.Dirs{State: home, Config: home}, cwd: t.TempDir()}
	save = func(text string) {
		if err := os.WriteFile(filepath.Join(a.cwd, ".thresh.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return save, func(args ...string) (string, error) {
		var out strings.Builder
		root := a.rootCommand()
		root.SetOut(&out)
		root.SetArgs(append([]string{"filters"}, args...))
		err := root.Execute()
		return out.String(), err
	}
}

func TestTrustLastsUntilTheFileChanges(t *testing.T) {
	save, run := filterProject(t)
	inForce := func() bool {
		out, err := run("list")
		listsBoth := strings.Contains(out, "deploy") && strings.Contains(out, "git-log")
		if err != nil || !listsBoth || strings.Contains(out, "\x1b") {
			t.Fatalf("%v\n%s", err, out)
		}
		return !strings.Contains(out, "not in force")
	}
	if _, err := run("trust"); err == nil {
		t.Error("trusted a project without a file")
	}
	if save(deployFilter); inForce() {
		t.Error("in force before it was trusted")
	}
	if out, err := run("trust"); err != nil || !strings.Contains(out, "setting maskSecrets = false") || !inForce() {
		t.Errorf("%v\n%s", err, out)
	}
	if save(deployFilter + "\n"); inForce() {
		t.Error("still in force after a change")
	}
}

func TestFaultyFiltersAreNamed(t *testing.T) {
	save, run := filterProject(t)
	for text, want := range map[string]string{
		strings.Replace(deployFilter, "^step", "(", 1): "strip_lines_matching",
		"[\x00f\x00": "UTF-8",
	} {
		save(text)
		for _, command := range []string{"list", "test", "trust"} {
			if _, err := run(command); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", command, err, want)
			}
		}
	}
}

func TestExamplesAreRun(t *testing.T) {
	save, run := filterProject(t)
	save(deployFilter)
	if out, err := run("test"); err != nil || !strings.HasSuffix(out, " 0 failed\n") {
		t.Errorf("%v\n%s", err, out)
	}
	save(strings.Replace(deployFilter, "^step", "^stop", 1))
	report, failure := run("test")
	if failure == nil || !strings.Contains(report, "FAIL deploy: steps go") || !strings.Contains(report, "+step 1") {
		t.Errorf("%v\n%s", failure, report)
	}
}
