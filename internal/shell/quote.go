package shell

import "strings"

// Quote returns word in a form that sh, bash, zsh and fish all read back.
// syntax.Quote will not do, since it refuses some words and writes others as $'...', which sh lacks.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	// In fish a backslash escapes even inside single quotes, so it goes outside them too.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
}
