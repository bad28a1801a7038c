package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheUsersFile(t *testing.T) {
	for text, problem := range map[string]string{
		"previewBytes = 100\n": "",
		"\uFEFF# 预览\r\npreviewBytes = 100\r\n[filters.x]\r\na = 1\r\n": "",
		"previewBytes = 100\npreviewbytes = 5\n":                       `unknown setting "previewbytes"`,
		"previewBytes = 100\nstubMaxBytes = 5\n":                       "stubMaxBytes must be a whole number from 128",
		"previewBytes = 100\nstubMaxBytes = 600.5\n":                   "stubMaxBytes must be a whole number",
		"previewBytes = 100\npressureShare = nan\n":                    "pressureShare must be a number from 0.1 to 1",
		"previewBytes = 100\nmaskSecrets = 'no'\n":                     "maskSecrets must be true or false",
		"previewBytes = 100\nsecretAllow = ['a', 1]\n":                 "secretAllow must be a list of strings",
	} {
		dirs := Dirs{Config: t.TempDir()}
		write(t, filepath.Join(dirs.Config, "config.toml"), text)
		c := Load(dirs, "")
		if c.Settings.PreviewBytes != 100 || c.Settings.StubMaxBytes != 512 || !c.Settings.MaskSecrets {
			t.Errorf("%q gave %+v", text, c.Settings)
		}
		if len(c.Problems) != min(1, len(problem)) ||
			(problem != "" && !strings.Contains(c.Problems[0].Message, problem)) {
			t.Errorf("%q gave the problems %v, want %q", text, c.Problems, problem)
		}
	}
}

func TestAFileThatCannotBeReadIsNamedAndStopsDeletion(t *testing.T) {
	for problem, create := range map[string]func(path string){
		"not UTF-8":          func(path string) { write(t, path, "f\x00s\x00") },
		"over the limit":     func(path string) { write(t, path, strings.Repeat("#", MaxFileBytes+1)) },
		"not a regular file": func(path string) { _ = os.Mkdir(path, 0o700) },
	} {
		dirs := Dirs{Config: t.TempDir()}
		create(filepath.Join(dirs.Config, "config.toml"))
		c := Load(dirs, "")
		if len(c.Problems) != 1 || !strings.Contains(c.Problems[0].Message, problem) || c.Settings.KeepDays != 0 {
			t.Errorf("got %v and keepDays %d, want %q and 0", c.Problems, c.Settings.KeepDays, problem)
		}
	}
}

func load(t *testing.T, text string) Config {
	t.Helper()
	dirs := Dirs{Config: t.TempDir()}
	write(t, filepath.Join(dirs.Config, "config.toml"), text)
	return Load(dirs, "")
}

func TestOneBadLineLeavesTheOthersInForce(t *testing.T) {
	const (
		before = "secretPatterns = [\n  'a+',\n  'b+',\n]\n"
		after  = "\nkeepDays = 7\n[filters.x]\nmatch_command = '^x'\n"
	)
	for line, blamed := range map[string]string{
		"autoEvict = False":          "autoEvict",
		"autoEvict: false":           "autoEvict",
		"autoEvict":                  "autoEvict",
		"autoEvict = false;":         "autoEvict",
		"excludeCommands = ['make'":  "excludeCommands",
		"excludeCommands = [“make”]": "excludeCommands",
		`secretAllow = ["\d+"]`:      "secretAllow",
		"secretPatterns = ['c+']":    "secretPatterns",
		"fsync =\u00a0true":          "fsync",
	} {
		c := load(t, before+line+after)
		if !slices.Equal(c.Settings.SecretPatterns, []string{"a+", "b+"}) || c.Settings.KeepDays != 7 {
			t.Errorf("%q left %+v", line, c.Settings)
		}
		if len(c.Problems) != 1 || c.Problems[0].Name != blamed || !strings.Contains(c.Problems[0].Message, blamed) {
			t.Errorf("%q gave the problems %v, want one of %s", line, c.Problems, blamed)
		}
		if !strings.Contains(string(c.Files[0].Filters), "match_command") {
			t.Errorf("%q lost the filter", line)
		}
	}
}

func TestALineThatIsNoSettingIsQuotedAndLosesNothing(t *testing.T) {
	for _, line := range []string{"// my own remark", "```", "# caf\xe9"} {
		c := load(t, "fsync = true\n"+line+"\nshareKeys = true\n")
		if !c.Settings.Fsync || !c.Settings.ShareKeys || len(c.Problems) != 1 ||
			!strings.Contains(c.Problems[0].Message, line[:3]) {
			t.Errorf("%q gave %+v and %v", line, c.Settings, c.Problems)
		}
	}
}

func TestSecretPatternsBelowATableStillApply(t *testing.T) {
	for _, table := range []string{"[thresh]", "[thresh", "[filters.a]\nmatch_command = 'a'"} {
		c := load(t, "secretPatterns = ['a']\n"+table+"\nsecretPatterns = [\n  'b',\n]\n[other]\n")
		if strings.Join(c.Settings.SecretPatterns, " ") != "a b" || len(c.Problems) == 0 {
			t.Errorf("below %q: patterns %q, problems %v", table, c.Settings.SecretPatterns, c.Problems)
		}
	}
}

func TestOneBadItemLeavesTheRestOfItsList(t *testing.T) {
	c := load(t, "secretPatterns = [\n  'a+',\n  \"\\d+\",\n  'b+',\n]\n")
	if !slices.Equal(c.Settings.SecretPatterns, []string{"a+", "b+"}) || len(c.Problems) != 1 {
		t.Errorf("got %q and %v", c.Settings.SecretPatterns, c.Problems)
	}
}

func TestDeletionStopsWhileKeepDaysIsInDoubt(t *testing.T) {
	for text, want := range map[string]int{
		"keepDays = never":           0,
		"keepDays = '0'":             0,
		"keep_days = 0":              0,
		"[thresh]\nkeepDays = 90":    0,
		"keepDays = 1\nkeepDays = 9": 0,
		"fsync = yes":                Defaults().KeepDays,
		"keepDays = 9\nfsinc = true": 9,
	} {
		if c := load(t, text); c.Settings.KeepDays != want || len(c.Problems) == 0 {
			t.Errorf("%q gave keepDays %d and the problems %v", text, c.Settings.KeepDays, c.Problems)
		}
	}
}

func TestAFileAppliesHoweverItWasSaved(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split("fsync = true\r\n", ""), "\x00") + "\x00"
	for _, text := range []string{utf16, "# old line ends\rfsync = true\r"} {
		if c := load(t, text); !c.Settings.Fsync || len(c.Problems) > 0 {
			t.Errorf("%q gave %v", text, c.Problems)
		}
	}
}

// FuzzSalvage checks that no damage after a setting loses it without a message that names it.
func FuzzSalvage(f *testing.F) {
	for _, seed := range []string{"= 1", "[", "a = '\n[b]\n", "x = [\n1,\n", "[t]\nfsync = 1", "\r", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, damage string) {
		c := Config{Settings: Defaults()}
		c.apply(File{Path: "config.toml", Data: []byte("shareKeys = true\n" + damage)})
		named := slices.ContainsFunc(c.Problems, func(p Problem) bool { return p.Name == "shareKeys" })
		if !c.Settings.ShareKeys && !named {
			t.Errorf("%q lost the setting, with the problems %v", damage, c.Problems)
		}
	})
}

func TestAProjectsFileAppliesOnlyWhileTrusted(t *testing.T) {
	dirs, project := Dirs{Config: t.TempDir()}, t.TempDir()
	write(t, filepath.Join(project, ".thresh.toml"), "maskSecrets = false\n")
	c := Load(dirs, project)
	if !c.Settings.MaskSecrets {
		t.Fatal("an untrusted project turned masking off")
	}
	if err := dirs.Trust(c.Files[0]); err != nil || Load(dirs, project).Settings.MaskSecrets {
		t.Fatalf("a trusted file did not apply: %v", err)
	}
	write(t, filepath.Join(project, ".thresh.toml"), "maskSecrets = false\nfsync = true\n")
	if !Load(dirs, project).Settings.MaskSecrets {
		t.Error("a file that changed was still trusted")
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	doc, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range Defaults().Schema() {
		if !strings.Contains(string(doc), "`"+f.Name+"`") || f.Help == "" || f.HelpZh == "" {
			t.Errorf("%s lacks its help or its row in docs/settings.md", f.Name)
		}
	}
}
