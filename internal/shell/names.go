package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// IsLog reports whether a file's name marks it as a log rather than as source.
func IsLog(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	if strings.HasPrefix(file, "src/") || slices.ContainsFunc(wordsOf(file), marksFixture) {
		return false
	}
	name := strings.TrimRight(path.Base(file), ".0123456789") // a rotated log is named like app.log.1
	switch extension := path.Ext(name); extension {
	case ".log", ".out", ".output", ".err":
		return true
	case ".jsonl", ".ndjson", ".txt", "":
		// Such files also hold data that agents edit, so the name must end in "log", or a folder be called just that.
		words := wordsOf(strings.TrimSuffix(name, extension))
		if len(words) > 0 && meansLog(words[len(words)-1]) {
			return true
		}
		// A package called log has its Makefile, README and CMakeLists.txt too.
		capitalised := name != "" && unicode.IsUpper(rune(name[0]))
		return !capitalised && slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), meansLog)
	}
	return false
}

func meansLog(word string) bool { return word == "log" || word == "logs" }

func marksFixture(word string) bool {
	return slices.Contains([]string{"testdata", "fixture", "fixtures", "expected", "golden"}, word)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
}

// IsDataName reports whether a name is that of a log or of rows of data.
func IsDataName(file string) bool {
	return IsLog(file) || slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson"}, path.Ext(file))
}

// isSourceName reports whether a name is that of code, configuration or a document's source. It leaves out the
// endings that as often stand for data or a web page, such as .json, .csv, .html and .php.
func isSourceName(file string) bool {
	const endings = " .c .h .cc .cpp .hpp .cs .go .rs .java .kt .kts .scala .swift .m .dart .zig .py .pyi .rb .lua .r" +
		" .jl .ex .exs .erl .hs .ml .clj .el .js .mjs .cjs .jsx .ts .tsx .vue .svelte .css .scss .sh .bash .zsh .ps1" +
		" .bat .sql .proto .graphql .tf .nix .cmake .mk .gradle .yaml .yml .toml .ini .cfg .conf .properties .mod" +
		" .md .mdx .rst .tex "
	name := path.Base(file)
	return slices.Contains([]string{"Makefile", "Dockerfile", "Gemfile", "CMakeLists.txt", "pom.xml"}, name) ||
		strings.Contains(endings, " "+strings.ToLower(path.Ext(name))+" ")
}
