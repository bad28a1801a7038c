package mask

import (
	"strings"
)

// A joint is how a value is joined to its name, which says how sure it is to be a literal.
type joint uint8

const (
	// loose values follow a space or comma, where most things are not values at all.
	loose joint = iota
	// spaced is the "name: value" or "name = value" of settings and of code.
	spaced
	// tight is the "name=value" of shells, URLs and connection strings.
	tight
)

// maxNested bounds how often one unbroken value is searched for further assignments.
const maxNested = 16

// assignment handles the name that has a cue at i.
func (s *scanner) assignment(i int) {
	if i < s.nameEnd {
		return
	}
	text := s.text
	end := skip(text, i, base64URL)
	s.nameEnd = end
	if end-i > maxName/2 {
		return
	}
	if s.inContext && mayEndCell(text, end) {
		s.header(i)
	}
	if s.inContext && (at(text, end) == ':' || strings.HasPrefix(text[end:], ".txt:")) {
		s.searchRow(end + strings.IndexByte(text[end:], ':'))
	}
	if !mayJoin(text, end) {
		return
	}
	start := max(0, i-maxName/2)
	start += skipBack(text[start:], i-start, dotted)
	for j := i - 1; j > start; j-- { // grep puts path-12- before a line of context
		if text[j] == '-' && is(text[j-1], digit) && !is(at(text, skipBack(text, j, digit)-1), letter) {
			start = j + 1
		}
	}
	if text[start] == '-' && text[start+1] != '-' { // a diff's sign
		start++
	}
	prose := ""
	switch at(text, start-1) {
	case ' ':
		if before := text[:start]; end-start == len("key") && (hasSuffixFold(before, "api ") || hasSuffixFold(before, "access ") || hasSuffixFold(before, "secret ")) {
			prose = "api"
		}
	case '?', '&':
		if at(text, end) == '=' {
			prose = "query"
		}
	case '\\': // the n of an escaped line break
		start++
	}
	if text[start:end] == "PASS" && at(text, end) != '=' { // a test's verdict
		return
	}
	if at(text, start-1) == '/' && at(text, skipBack(text, start-1, dotted)-1) == '@' { // a package of a scope
		return
	}
	if n := classify(text[start:end], prose); n.suspicion > harmless {
		s.afterName(n, start, end)
	}
}

// mayJoin is a quick test that rules out most uses of a name in code and prose.
func mayJoin(text string, i int) bool {
	c := at(text, i)
	return is(c, blank|lineEnd|quote|equals) || strings.IndexByte(`:>(\?<|`, c) >= 0 || c == ',' && at(text, i+1) != ' ' || c == '[' && at(text, i+1) == ']' || c == ']' && is(at(text, i+1), blank|equals)
}

// afterName finds the value, if any, of the name at text[start:end].
func (s *scanner) afterName(n name, start, end int) {
	text := s.text
	i := skipClosers(text, end)
	bare := i == end
	next := skipBlanks(text, i)
	rest := text[next:]
	switch c := at(text, next); {
	case c == '>' && bare && next == i:
		if at(text, start-1) == '<' {
			s.elementText(n, i)
		}
	case c == '{' && !bare: // a block of Terraform's
		s.children(n, next+1)
	case c == '(' && bare && next == i:
		if hasPrefixFold(text[skipBack(text, end, word):], "set") || hasPrefixFold(text[skipBack(text, end, word):], "with") {
			s.quotedValue(n, i+1, spaced)
		}
	case c == '=' && bare && next == i && !is(at(text, i+1), blank|equals) && at(text, i+1) != '>':
		s.value(n, i+1, tight)
	case c == ':' && at(text, next+1) == '-' && strings.HasSuffix(text[:start], "${"):
		if closing := strings.IndexByte(ahead(text, next, lookBehind), '}'); closing > 0 {
			s.judge(n, next+2, next+closing, spaced, false)
		}
	case strings.HasPrefix(rest, "||"), strings.HasPrefix(rest, "??"), strings.HasPrefix(rest, "=="):
		s.quotedValue(n, skipBlanks(text, skip(text, next+2, equals)), loose)
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "?="):
		s.value(n, skipBlanks(text, next+2), spaced)
	case c == ':' && bare && !is(at(text, next+1), blank|quote|lineEnd): // also a path before a line of grep's
		if at(text, next+1) != ':' && at(text, skip(text, next+1, digit)) != ':' {
			s.value(n, next+1, loose)
		}
	case c == ':' && !bare: // an entry, or the two branches of a ternary
		if opening := strings.TrimRight(behind(text, start, 8), "\"'\\ "); !strings.HasSuffix(opening, "?") {
			s.typedValue(n, skipBlanks(text, next+1), true)
		}
	case c == '=', c == ':':
		s.typedValue(n, skipBlanks(text, next+1), c == ':')
	case s.labelsBlock(start):
		if c == '>' && !bare { // <string name="api_key">…</string>
			s.elementText(n, next)
		}
		s.siblings(n, next)
	case c == '|', c == ',' && bare:
		if s.inContext {
			s.rowValue(n, start, next)
		}
	case c == ',' && !bare:
		s.argument(n, start, skipBlanks(text, next+1))
	case bare && next > i:
		s.wordAfter(n, start, end, next)
	}
}

// skipClosers passes what ends a quoted name: the quote, escaped or not, and an index's bracket.
func skipClosers(text string, i int) int {
	if at(text, i) == '\\' && is(at(text, i+1), quote) {
		i++
	}
	if is(at(text, i), quote) {
		i++
	}
	if strings.HasPrefix(text[i:], "[]") {
		i++
	}
	if at(text, i) == ']' {
		i++
	}
	return i
}

func skipBlanks(text string, i int) int { return skip(text[:min(len(text), i+maxName)], i, blank) }

// typedValue is value for a place that may hold a type first, or leave the value to the next line.
func (s *scanner) typedValue(n name, i int, colon bool) {
	rest := strings.TrimRight(ahead(s.text, i, maxName), " \r")
	switch rest {
	case "", "|", "|-", ">", ">-", "(":
		if rest == "" && colon {
			s.children(n, i)
		} else {
			s.nextLine(n, i)
		}
	default:
		if rest[0] == '{' && (len(rest) == 1 || is(rest[1], blank|quote)) {
			s.children(n, i+1)
		}
		if colon && s.afterType(n, i) {
			return
		}
		s.value(n, i, spaced)
	}
}

// afterType handles the `string = "value"` that may follow a declared name.
func (s *scanner) afterType(n name, i int) bool {
	if at(s.text, i) == '&' {
		i++
	}
	end := skip(s.text[:min(len(s.text), i+maxName)], i, word)
	if end == i || !strings.HasPrefix(s.text[end:], " = ") {
		return false
	}
	s.quotedValue(n, end+len(" = "), spaced)
	return true
}

// nextLine handles a name whose value is on the line below offset i.
func (s *scanner) nextLine(n name, i int) {
	i += len(ahead(s.text, i, maxName))
	if i < len(s.text) && s.text[i] == '\n' {
		s.awaitedValue(n, i+1)
	}
}

// awaitedValue handles the line at i, whatever prefix a read or search gave it.
func (s *scanner) awaitedValue(n name, i int) {
	if n.suspicion == harmless {
		return
	}
	if i == len(s.text) {
		s.carry.awaited = n
		return
	}
	line := strings.TrimRight(ahead(s.text, i, lookBehind), " \r,;")
	start := skipBack(line, len(line), ^blank)
	gap := skipBack(line, start, blank)
	if gap < start && (gap == 0 || start-gap > 1 || line[gap] == '\t') { // the word is indented
		s.value(n, i+start, loose)
	}
}

// argument handles f("name", "value"), which looks much like a list of names.
func (s *scanner) argument(n name, start, i int) {
	call := strings.TrimRight(behind(s.text, start, 4), "\"' ")
	if n.shouted && strings.HasSuffix(call, "(") && is(at(call, len(call)-2), letter) {
		s.quotedValue(n, i, spaced)
	} else {
		s.quotedValue(n, i, loose)
	}
}

// wordAfter handles a value that follows its name after a space.
func (s *scanner) wordAfter(n name, start, end, i int) {
	text := s.text
	switch identifier := text[start:end]; {
	case s.afterType(n, i):
	case strings.HasPrefix(identifier, "--"), identifier == "requirepass", identifier == "masterauth",
		identifier == "password" && containsAny(behind(text, start, sample), "login ", "machine "),
		identifier == "password" && is(at(text, start-1), blank|lineEnd) && !is(at(text, start-2), letter) &&
			is(at(text, skip(text[:min(len(text), i+sample)], i, ^(blank|lineEnd))), lineEnd),
		identifier == "PASSWORD" && at(text, i) == '\'',
		n.shouted && (strings.HasSuffix(text[:start], "ENV ") || strings.HasSuffix(text[:start], "define ")):
		if at(text, i) != '-' {
			s.value(n, i, spaced)
		}
	case identifier == "auth", at(text, start-1) == '/': // a branch or an image, before its hash
	case strings.HasPrefix(text[i:], "is "):
		s.value(n, i+len("is "), loose)
	default:
		s.value(n, i, loose)
	}
}

// value judges the quoted or bare value at i.
func (s *scanner) value(n name, i int, how joint) {
	if s.quotedValue(n, i, how) {
		return
	}
	if n.kind == "authorization" && at(s.text, i) == '(' && is(at(s.text, i+1), quote) { // auth=("user", "password")
		if _, end := shellWord(s.text, i+1); at(s.text, end+1) == ',' {
			s.quotedValue(passwordName, skipBlanks(s.text, end+2), loose)
		}
		return
	}
	i = s.afterScheme(&n, i)
	if i < s.run.start || i >= s.run.end {
		s.run, s.nested = span{start: i, end: skip(s.text, i, ^(blank | lineEnd | quote))}, 0
	} else if s.nested++; s.nested > maxNested && how != tight {
		return
	}
	limit := s.run.end
	if s.nested > maxNested {
		limit = min(limit, i+sample)
	}
	if end := bareEnd(s.text[:limit], i, how); end < limit || limit == s.run.end {
		s.judge(n, i, end, how, false)
	}
}

// bareEnd returns the end of the unquoted value at start, which goes no further than text.
func bareEnd(text string, start int, how joint) int {
	end := start
	for ; end < len(text); end++ {
		c := text[end]
		if is(c, tokenChar) {
			continue
		}
		if c >= 0x80 && end > start || c == '\\' && strings.IndexByte("nrt\n", at(text, end+1)) >= 0 || c == '<' && at(text, end+1) == '/' {
			break
		}
		if field := end + 1; c == '&' || c == ';' || c == ',' { // the next field of a query or connection string
			if to := skip(text, field, dotted); to > field && (at(text, to) == '=' || c == ';' && to == len(text) && is(text[field], upper) && all(text[field+1:], lower)) {
				break
			}
		}
	}
	value := strings.TrimRight(text[start:end], ",;")
	if how != tight || !strings.ContainsAny(value, "!@#$%^&*") {
		for !strings.ContainsAny(value, "([{") && value != "" && strings.IndexByte(")]}.,", value[len(value)-1]) >= 0 {
			value = value[:len(value)-1]
		}
	}
	return start + len(value)
}

// quotedValue judges the string literal at i, and reports whether there is one.
func (s *scanner) quotedValue(n name, i int, how joint) bool {
	text := s.text
	if c := at(text, i); (c == 'b' || c == 'r' || c == '@') && is(at(text, i+1), quote) {
		i++
	}
	escaped := at(text, i) == '\\'
	if escaped {
		i++
	}
	mark := at(text, i)
	if !is(mark, quote) {
		return false
	}
	if at(text, i+1) == mark && at(text, i+2) == mark {
		i += 2
	}
	start := s.afterScheme(&n, i+1)
	for end := start; end < min(len(text), start+maxSecret) && text[end] != '\n'; end++ {
		switch {
		case text[end] == mark, escaped && text[end] == '\\' && at(text, end+1) == mark:
			if !is(at(text, end+1), alnum) { // or the first quote closed a string, and this one opens the next
				s.judge(n, start, end, how, true)
			}
			return true
		case text[end] == '\\' && at(text, end+1) != '\n':
			end++
		}
	}
	if end := skip(text, start, tokenChar); end-start >= maxSecret { // too long to wait for its closing quote
		s.judge(n, start, end, how, true)
	}
	return true
}

// afterScheme passes an HTTP scheme such as Bearer, which makes what follows a credential.
func (s *scanner) afterScheme(n *name, i int) int {
	end := skip(s.text[:min(len(s.text), i+10)], i, letter)
	if at(s.text, end) != ' ' {
		return i
	}
	for _, scheme := range [...]string{"bearer", "basic", "token", "bot", "apikey", "key", "ssws", "oauth", "negotiate", "ntlm"} {
		if strings.EqualFold(s.text[i:end], scheme) {
			n.suspicion = ifRandom
			return end + 1
		}
	}
	return i
}

// chineseLabel masks the value after the Chinese for password or key at i.
func (s *scanner) chineseLabel(i int) {
	rest, found := strings.CutPrefix(s.text[i:], "密码")
	if !found {
		if rest, found = strings.CutPrefix(rest, "密钥"); !found {
			return
		}
	}
	for _, colon := range [...]string{"：", ":", "="} {
		if value, found := strings.CutPrefix(rest, colon); found {
			if start := skipBlanks(s.text, len(s.text)-len(value)); at(s.text, start) < 0x80 {
				s.value(passwordName, start, spaced)
			}
		}
	}
}
