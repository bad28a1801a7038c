package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const (
	usual = 20_000
	huge  = 100_000_000

	buriedError = "src/net/socket.c:412:9: error: 'backlog' undeclared (first use in this function)"
)

// A kind makes one piece of a text.
type kind func(r *rand.Rand) string

func name(r *rand.Rand) string {
	words := [...]string{
		"user", "cache", "order", "parse", "token", "route", "queue", "frame",
		"index", "store", "retry", "batch", "field", "event", "scope", "value",
	}
	return words[r.IntN(len(words))] + "_" + words[r.IntN(len(words))]
}

func buildLog(r *rand.Rand) string {
	switch file := fmt.Sprintf("src/%s/%s%d", name(r), name(r), r.IntN(1000)); r.IntN(10) {
	case 0:
		return fmt.Sprintf("[%3d%%] Linking C static library lib%s.a\n", r.IntN(100), name(r))
	case 1, 2, 3:
		return fmt.Sprintf("gcc -O2 -Wall -Iinclude -c %s.c -o build/%[1]s.o\n", file)
	default:
		return fmt.Sprintf("[%3d%%] Building C object CMakeFiles/app.dir/%s.c.o\n", r.IntN(100), file)
	}
}

func sourceCode(r *rand.Rand) string {
	indent := strings.Repeat("    ", 1+r.IntN(3))
	return fmt.Sprintf("%s%s = handle(%s, %s[%d]);\n", indent, name(r), name(r), name(r), r.IntN(100))
}

func oneLine(r *rand.Rand) string { return fmt.Sprintf(`{"%s":%d},`, name(r), r.IntN(1e6)) }

// generate writes about size bytes that no earlier text had, with middle half way through.
func (b *bench) generate(w io.Writer, piece kind, size int, middle string) {
	r := rand.New(rand.NewPCG(uint64(b.next()), 0))
	for written := 0; written < size; {
		if written >= size/2 {
			written += must(io.WriteString(w, middle))
			middle = ""
		}
		written += must(io.WriteString(w, piece(r)))
	}
}

func (b *bench) text(piece kind, size int) string {
	var text strings.Builder
	b.generate(&text, piece, size, "")
	return text.String()
}

// create makes a file in the scratch folder and returns its path.
func (b *bench) create(name string, fill func(io.Writer)) string {
	path := filepath.Join(b.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700))
	w := bufio.NewWriter(file)
	fill(w)
	check(w.Flush())
	check(file.Close())
	return path
}

func (b *bench) write(name, text string) string {
	return b.create(name, func(w io.Writer) { must(io.WriteString(w, text)) })
}

// newLog writes a new build.log, which is what `make` prints in the scratch folder.
func (b *bench) newLog(size int) string {
	b.write("bin/make", "#!/bin/sh\nexec cat build.log\n")
	return b.create("build.log", func(w io.Writer) { b.generate(w, buildLog, size, buriedError+"\n") })
}

type object = map[string]any

func (b *bench) writeJSON(name string, values ...object) string {
	return b.create(name, func(w io.Writer) {
		for _, value := range values {
			check(json.NewEncoder(w).Encode(value))
		}
	})
}

func request(id int, method string, params object) object {
	return object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}
}

func (b *bench) bashResult(session, output string) object {
	return object{
		"session": session, "id": fmt.Sprint(b.next()), "tool": "bash", "command": "make", "exit": 0, "output": output,
	}
}

// inline returns as much of a file as a host would send. For the rest, hosts name the file.
func inline(path string) (start string, whole bool) {
	const limit = 30_000
	file := must(os.Open(path))
	defer file.Close()
	data := must(io.ReadAll(io.LimitReader(file, limit)))
	return string(data), len(data) < limit
}

// hookCall is Claude Code's report of a command that printed a file's text.
func (b *bench) hookCall(session, line, path string) job {
	start, whole := inline(path)
	response := object{"stdout": start, "stderr": "", "interrupted": false, "isImage": false}
	if !whole {
		response["persistedOutputPath"], response["persistedOutputSize"] = path, must(os.Stat(path)).Size()
	}
	event := object{
		"hook_event_name": "PostToolUse", "session_id": session, "cwd": b.dir,
		"tool_use_id": fmt.Sprint("toolu_", b.next()), "tool_name": "Bash",
		"tool_input": object{"command": line}, "tool_response": response,
	}
	return command(b.thresh, "hook", "claude").reading(b.writeJSON("hook.json", event))
}
