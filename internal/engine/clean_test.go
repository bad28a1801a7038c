package engine

import (
	"strings"
	"testing"
)

// utf16Bytes returns ASCII text as PowerShell saves it, less the byte-order mark.
func utf16Bytes(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

func TestUTF16IsReadAndMasked(t *testing.T) {
	const secret = "hunter2Zq81xk"
	wide := utf16Bytes("Build FAILED\r\nDB_PASSWORD=" + secret + "\r\n")
	h := newHost(t, t.TempDir(), nil)
	// A host that reads the bytes as UTF-8 turns the mark into two replacement characters.
	for _, mark := range []string{"\xff\xfe", "\uFFFD\uFFFD", ""} {
		for _, command := range []string{"cat build.log", "THRESH=off cat build.log", "cat app.ini", "wsl.exe -l"} {
			shown := h.bash(command, 0, mark+wide).text
			h.wants(shown, "Build FAILED", "DB_PASSWORD=[masked ", "!\x00", "!"+secret)
		}
		h.wants(strings.Join(h.Mask(Call{Scope: h.scope}, []string{mark + wide}), ""), "DB_PASSWORD=[masked ")
	}
}

func TestCaretColourStaysWhereItWasAskedFor(t *testing.T) {
	output := numbered("^[[31m%d red^[[0m%s\n", 1, make([]string, 12))
	h := newHost(t, t.TempDir(), nil)
	h.wants(h.bash("gh run view 1 --log", 0, output).text, "red", "!^[")
	h.wants(h.bash("./paint | cat -v", 0, output).text, output)
	h.wants(h.bash("cat colours.txt", 0, output).text, output)
}

func TestThreshOffKeepsEveryFrame(t *testing.T) {
	h := newHost(t, t.TempDir(), nil)
	h.wants(h.bash("THRESH=off ./copy", 0, "10%\r20%\n").text, "10%\r20%\n")
	h.wants(h.bash("./copy", 0, "10%\r20%\n").text, "!10%")
}
