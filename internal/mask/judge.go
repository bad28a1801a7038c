package mask

import (
	"strings"
)

const minPassword = 6

// judge masks text[start:end] if, given its name and how it is written, it is a real literal.
func (s *scanner) judge(n name, start, end int, how joint, quoted bool) {
	start, end = trimBlanks(s.text, start, end)
	value := s.text[start:end]
	if len(value) < minPassword || strings.HasPrefix(s.text[start:], maskOpening) || version(value) || address(value) {
		return
	}
	var secret bool
	switch {
	case generated(n, value, how) && (quoted || !expression(value) && !namesSecret(value)):
		secret = true
	case n.suspicion < ifLiteral || how == loose || len(value) > 2*sample:
	case jumbled(value) && (quoted || is(at(s.text, end), lineEnd) && !strings.HasSuffix(value, "()")):
		s.add(start, end, n.kind)
	case how == tight && n.shouted && s.environmentValue(value, end, quoted):
		secret = true
	case s.clues.settings && n.kind == "password" && s.endsLine(end, quoted) && literalSetting(value):
		secret = true
	case quoted:
		secret = chosenString(value) || n.kind == "password" && passphrase(value)
	default:
		secret = s.chosenWord(n, start, end, how)
	}
	if secret && !placeholder(value) && !technical(value) && !locates(value) {
		s.add(start, end, n.kind)
	}
}

// generated reports whether value is a random token of a shape that its name allows.
func generated(n name, value string, how joint) bool {
	if n.kind == "authorization" && basicPassword(value) != "" {
		return true
	}
	for i := skip(value, 0, tokenChar); i < len(value); i = skip(value, i+1, tokenChar) {
		if strings.IndexByte(":|%!*", value[i]) < 0 {
			return false
		}
	}
	if !random(value) || counted(value) {
		return false
	}
	mixed, odd := mixedCase(value), oddness(value)
	switch {
	case !has(value, digit) && odd < randomOddness+8, !mixed && longestPart(value) < 12:
		return false
	case mixed && has(value, digit) && odd >= 40 && all(value, alnum) && value[1] != 'x' && (n.suspicion > ifMixed || len(value) >= 16):
		return true
	case n.suspicion > ifMixed && (how != loose || n.kind != "secret" || mixed):
		return len(value) >= 16
	}
	hex := all(strings.TrimPrefix(value, "0x"), hexDigit|hyphen)
	return len(value) >= 20 && (!hex || n.kind == "token" && how != loose && !uuid(value) && value[1] != 'x')
}

// namesSecret reports whether value is an identifier that is built as the names of secrets are.
func namesSecret(value string) bool {
	_, last := lastWord(value)
	return all(value, word) && (strings.Contains(value, "_KEY_") || strings.HasSuffix(value, last) &&
		(last == "Key" || last == "KEY" || strings.EqualFold(last, "token") || strings.EqualFold(last, "secret") || strings.EqualFold(last, "password")))
}

// longestPart is the length of the longest run of letters and digits; in dates and names they are short.
func longestPart(value string) (longest int) {
	for i := 0; i < len(value); i++ {
		end := skip(value, i, base64Std)
		longest, i = max(longest, end-i), end
	}
	return longest
}

// basicPassword returns the password of a value that is user:password in base64, or else "".
func basicPassword(value string) string {
	if len(value)%4 != 0 || len(value) > 4*sample || !all(value, padded) {
		return ""
	}
	var buffer [3 * sample]byte
	data := appendDecoded(buffer[:0], value, false)
	_, password, _ := strings.Cut(view(data), ":")
	if !isText(data) || placeholder(password) {
		return ""
	}
	return strings.Clone(password)
}

// chosenString reports whether the content of a string literal is a password.
func chosenString(value string) bool {
	if all(value, digit) || noise(value) {
		return true
	}
	if !random(value) {
		if at(value, skip(value, 0, lower)) == ':' { // a validation rule or a reference
			return false
		}
		if strings.ContainsAny(value, "-_.[") && !strings.ContainsAny(value, "!@#$%&*") && mentions(value, "pass", "secret", "key", "token", "test") {
			return false // the name of a field, message or stored secret
		}
		if all(value, lower|digit|hyphen) && strings.Count(value, "-") > 1 || strings.HasPrefix(value, "&#") {
			return false
		}
	}
	return chosenPassword(value) && (!containsAny(value, "%s", "%v", `\d`, `\w`, `\u`, `\x`, "[a-", "[A-") || random(value) && has(value, upper) && !strings.ContainsAny(value, `\[`))
}

// passphrase reports whether value is four or more words that do not speak of passwords.
func passphrase(value string) bool {
	return all(value, lower|hyphen) && strings.Count(value, "-") >= 3 && !mentions(value, "pass", "secret", "--", "text", "field", "input")
}

// chosenWord reports whether an unquoted value is a password, and not code.
func (s *scanner) chosenWord(n name, start, end int, how joint) bool {
	value, next := s.text[start:end], at(s.text, end)
	switch {
	case !chosenString(value) || expression(value) || strings.HasPrefix(value, "0x"):
		return false
	case all(value, digit): // in code a number is an error code or a length
		return how == tight || at(s.text, start-2) == ':' && !n.shouted && is(next, lineEnd)
	case random(value):
		return true
	case how == spaced && !s.endsSetting(end):
		return false
	case !all(value, base64URL) || is(value[0], digit):
		return true
	}
	// What is left could be a variable. People start passwords with a capital and end them with a number.
	stem := strings.TrimRight(value, "0123456789")
	if is(value[0], upper) && has(value, lower) && (len(value)-len(stem) > 1 || hasOwnDigit(stem) && len(stem) < len(value)) || oddness(value) >= 60 && len(value) >= 8 {
		return true
	}
	camelCase := is(value[0], lower) && has(value, upper) && wordy(value)
	return n.kind == "password" && next != ',' && next != ')' && !camelCase &&
		!mentions(stem, "pass", "pw", "secret", "key", "param", "value", "input", "field", "str", "line", "match", "arg", "data", "result", "text", "hash")
}

// endsLine reports whether the value that ends at end is the last thing on its line, but for a comment.
func (s *scanner) endsLine(end int, quoted bool) bool {
	if quoted {
		end++
	}
	after := at(s.text, skipBlanks(s.text, end))
	return is(after, lineEnd) || after == '#'
}

// literalSetting reports whether value is a password, given that it is not code.
func literalSetting(value string) bool {
	if len(value) < minPassword || placeholder(value) || locates(value) {
		return false
	}
	isReference := strings.IndexByte("!*&@", value[0]) >= 0 || containsAny(value, "ENC(", "ENC[", "env(", "var.", "vault:")
	isLabel := strings.Contains(value, " ") || mentions(value, "pass", "secret")
	return jumbled(value) || (!isReference && (!isLabel || chosenString(value)))
}

// endsSetting reports whether what follows offset i could follow a setting, and not only an operand.
func (s *scanner) endsSetting(i int) bool {
	after := at(s.text, skipBlanks(s.text, i))
	return is(after, lineEnd|quote) || after >= 0x80 || after == '\\' || after == '}' || at(s.text, i) == ' ' && (is(after, letter|hyphen) || after == '#')
}

// environmentValue reports whether value is a literal, given that in NAME=value even plain words are.
func (s *scanner) environmentValue(value string, end int, quoted bool) bool {
	if quoted {
		end++
	}
	if !is(at(s.text, end), blank|lineEnd) {
		return false
	}
	if chosenPassword(value) && !strings.ContainsAny(value, "([") {
		return true
	}
	return len(value) >= 8 && (all(value, lower|hyphen|blank) || all(value, letter) && has(value, lower) && !namesSecret(value))
}

// expression reports whether an unquoted value reads as code.
func expression(value string) bool {
	start := skip(value, 0, ^word)
	end := skip(value, start, word)
	if end >= len(value) {
		return start > 0 && strings.Trim(value[:start], "&*!@:([{<-") == "" && !random(value)
	}
	if first := value[start:end]; is(first[0], digit) || len(first) > 4 && mixedCase(first) && oddness(first) >= 50 {
		return false
	}
	last := value[len(value)-1]
	switch value[end] {
	case '.', '?', '-', ':', '!':
		member := skip(value, end, ^word)
		switch value[end:member] {
		case ".", "?.", "!.", "->", "::":
			return member < len(value) && !is(value[member], digit) && (!random(value) || longestPart(value) < 10 || strings.ContainsAny(value, "(["))
		}
	case '(', '[', '<', '{':
		return strings.IndexByte("([{<)]}>!?", last) >= 0 || !chosenPassword(value[start:end]) && !random(value)
	}
	return strings.IndexByte("([{", value[0]) >= 0 && !random(value) || containsAny(value, "&&", "||", "==") && last != '=' || strings.Count(value, "(")+strings.Count(value, ")") > 2
}
