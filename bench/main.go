// Command bench measures a thresh binary from outside and prints Markdown tables.
// docs/benchmarks.md has the method. Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A bench is the programs under test and a scratch folder to run them in.
type bench struct {
	root, dir          string
	thresh, empty, rtk string
	transcripts        string
	runs               int
	serial             int
}

func main() {
	b := new(bench)
	parts := flag.String("parts", "calls,large,interfaces,formats,serve,savings", "which tables to print")
	flag.StringVar(&b.thresh, "thresh", "", "the binary to measure (default: build this tree)")
	flag.StringVar(&b.transcripts, "transcripts", os.Getenv("TRANSCRIPTS"),
		"a folder of transcripts, for serve and savings")
	flag.IntVar(&b.runs, "runs", 51, "runs behind each median; large inputs get 3")
	flag.Parse()
	if err := b.run(strings.Split(*parts, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A failure ends the benchmark, since a figure from a run that went wrong is worse than none.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) run(chosen []string) (err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f
		}
	}()
	parts := map[string]func(){
		"calls": b.calls, "large": b.large, "interfaces": b.interfaces, "formats": b.formats,
		"serve": b.serve, "savings": b.savings,
	}
	for _, name := range chosen {
		if parts[name] == nil {
			return fmt.Errorf("no part named %q", name)
		}
	}
	b.root, b.dir = must(os.Getwd()), must(os.MkdirTemp("", "thresh-bench"))
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.prepare()
	for _, name := range chosen {
		b.resetStore()
		parts[name]()
	}
	return nil
}

func (b *bench) prepare() {
	check(os.Mkdir(b.home(), 0o700))
	if b.thresh == "" {
		b.thresh = b.build("thresh", "./cmd/thresh")
	}
	b.thresh = b.install("thresh", b.thresh)
	b.empty = b.install("empty", b.build("empty", b.write("empty.go", "package main\n\nfunc main() {}\n")))
	peer := "rtk is skipped: set RTK_BIN to compare"
	if rtk := os.Getenv("RTK_BIN"); rtk != "" {
		b.rtk = b.install("rtk", must(exec.LookPath(rtk)))
		peer = strings.TrimSpace(b.output(job{argv: []string{b.rtk, "--version"}}))
	}
	fmt.Printf("%s/%s, %d cores, %s; %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), peer)
}

// install copies a program onto PATH, where markers can name thresh briefly. Every contender is copied
// in the same way, because how a file was written changes its start-up time by up to a third.
func (b *bench) install(name, binary string) string {
	return b.write("bin/"+name, string(must(os.ReadFile(binary))))
}

func (b *bench) build(name, source string) string {
	binary := filepath.Join(b.dir, "built", name)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, source)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(cmd.Run())
	return binary
}

func (b *bench) home() string { return filepath.Join(b.dir, "home") }

func (b *bench) store() string { return filepath.Join(b.home(), "thresh") }

func (b *bench) resetStore() { check(os.RemoveAll(b.store())) }

// next returns a number that no earlier call got. It keeps thresh from seeing a run as a repeat.
func (b *bench) next() int {
	b.serial++
	return b.serial
}

func table(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println("|---" + strings.Repeat("|--:", len(columns)-1) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
