package engine

import (
	"crypto/rand"
	"io"
	"slices"
	"strings"

	"thresh/internal/mask"
	"thresh/internal/screen"
	"thresh/internal/shell"
)

// This file has the first two stages, screen and mask, which nothing after them can skip.

// screen returns a program's output as plain text. Source keeps every byte, escape codes too,
// but for the colours that its command added. UTF-16 is always narrowed, or it would pass the masker unread.
func (j *job) screen(text string) string {
	text = screen.Narrow(text)
	if j.pinned {
		return text
	}
	if j.hint.Prints&shell.Source != 0 {
		if j.coloursSource(text) {
			return screen.StripColor(text)
		}
		return text
	}
	// In a log file without a line feed, a carriage return ends a line and redraws nothing.
	if j.hint.Off || (!strings.Contains(text, "\n") && j.namesLog()) {
		return screen.StripColor(text)
	}
	if !j.spellsControls() {
		text = screen.StripCaretColor(text)
	}
	return screen.Clean(text)
}

// coloursSource reports whether the colours in a search or diff are the command's, and not a file's own.
func (j *job) coloursSource(text string) bool {
	if j.call.Tool != Bash || j.hint.Prints&^shell.Caption == shell.File {
		return false
	}
	startsColoured := strings.HasPrefix(text, "\x1b[") && j.hint.Prints&shell.File == 0
	return startsColoured || strings.Contains(strings.ToLower(j.call.Command), "color")
}

// spellsControls reports whether "^[" was asked for, as by cat -v, or may be a file's own text.
func (j *job) spellsControls() bool {
	if j.call.Tool != Bash {
		return !strings.Contains(strings.ToLower(j.call.Name), "log")
	}
	return slices.ContainsFunc(slices.Concat(j.pipelines...), func(c shell.Command) bool {
		return c.Name() == "cat" && slices.ContainsFunc(c.Args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "vAet")
		})
	})
}

func (j *job) clean(text string) string {
	text = j.screen(screen.DecodeUTF16(text))
	if j.hint.Prints&shell.Source != 0 && j.profile.Settings.MaskSecrets && mask.NamesKeyFile(j.label) {
		return j.profile.masker.KeyRows(text)
	}
	return j.profile.mask(text)
}

func (j *job) cleanStream(text io.Reader) io.Reader {
	return j.profile.maskStream(screen.Reader(text, j.screen))
}

// mask masks text that is on its way to the model.
func (p *profile) mask(text string) string {
	if !p.Settings.MaskSecrets {
		return text
	}
	return p.masker.Text(text)
}

func (p *profile) maskStream(text io.Reader) io.Reader {
	if !p.Settings.MaskSecrets {
		return text
	}
	return p.masker.Reader(text)
}

// Mask masks texts as consecutive lines of one text. It returns nil if nothing was masked.
func (e *Engine) Mask(cwd string, texts []string) []string {
	joined := screen.Narrow(strings.Join(texts, "\n"))
	rest := e.profile(cwd).mask(joined)
	if rest == joined {
		return nil
	}
	masked := make([]string, len(texts))
	for i, text := range texts {
		lines := strings.SplitN(rest, "\n", strings.Count(text, "\n")+2)
		if i < len(texts)-1 {
			lines, rest = lines[:len(lines)-1], lines[len(lines)-1]
		}
		masked[i] = strings.Join(lines, "\n")
	}
	return masked
}

// MaskStream copies text to w, masked and otherwise as it is, but for the NULs of UTF-16.
// It is all that is left to do when the engine has failed.
func (e *Engine) MaskStream(cwd string, text io.Reader, w io.Writer) error {
	_, err := io.Copy(w, e.profile(cwd).maskStream(screen.Reader(text, screen.Narrow)))
	return err
}

// MaskMessage masks one of thresh's own messages, touching no file.
func MaskMessage(message string) string {
	masker, _ := mask.New(mask.Options{Key: func() []byte { return []byte(rand.Text()) }})
	return masker.Text(message)
}
