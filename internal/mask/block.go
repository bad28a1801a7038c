package mask

import "strings"

// This file handles a name that labels a block, in which another field holds the value:
//
//	variable "db_password" {        <name>db.password</name>        - name: DB_PASSWORD
//	  default = "…"                 <value>…</value>                  value: …

// maxBlockLines is how far below its name a value is looked for.
const maxBlockLines = 16

// A block is the lines that belong to a name.
type block struct {
	name
	indent int // a line with less has left the block
	lines  int // how many more may follow
}

// labelsBlock reports whether the name at start is itself the value of a field such as name or key.
func (s *scanner) labelsBlock(start int) bool {
	const longestLabel = 24
	start = skipBack(s.text[:start], start, dotted|slash) // a parameter's path
	label := strings.TrimRight(behind(s.text, start, longestLabel), "\"'\\:=> ")
	closesTag := at(label, skipBack(label, len(label), word)-1) == '/'
	return (hasSuffixFold(label, "name") || hasSuffixFold(label, "key")) && !closesTag
}

// siblings looks for the value of the name that ends at i in the fields beside it.
func (s *scanner) siblings(n name, i int) { s.openBlock(n, i, 0) }

// children looks for the value of the name that ends at i in the fields within it.
func (s *scanner) children(n name, i int) { s.openBlock(n, i, 1) }

func (s *scanner) openBlock(n name, i, deeper int) {
	rest := ahead(s.text, i, lookBehind)
	if s.fields(n, i, rest) || at(s.text, i+len(rest)) != '\n' || i+len(rest) == len(s.text) {
		return
	}
	line, _ := lineAround(s.text, i)
	indent, _ := indentation(line)
	s.blockLines(block{n, indent + deeper, maxBlockLines}, i+len(rest)+1)
}

// blockLines goes on with a block at the line that starts at offset.
func (s *scanner) blockLines(b block, offset int) {
	for line := range strings.Lines(s.text[offset:]) {
		if b.lines == 0 || len(line) > lookBehind {
			return
		}
		b.lines--
		indent, start := indentation(line)
		if !is(at(line, start), lineEnd) {
			own := strings.TrimLeft(line[start:], "}]") // of a block within this one
			if indent < b.indent || s.fields(b.name, offset+len(line)-len(own), own) {
				return
			}
		}
		offset += len(line)
	}
	if b.lines > 0 {
		s.carry.block = b
	}
}

// fields judges the value field in part, which stands at offset. It reports whether the block has ended.
func (s *scanner) fields(n name, offset int, part string) bool {
	depth := 0
	for i := 0; i < len(part); i++ {
		switch c := part[i]; {
		case c == '{':
			depth++
		case c == '}' && depth == 0, strings.HasPrefix(part[i:], "/>"):
			return true
		case c == '}':
			depth--
		case is(c, letter):
			start := i
			i = skip(part, i, word)
			joint := skipBlanks(part, skipClosers(part, i))
			isTag := at(part, start-1) == '<'
			if isTag || at(part, joint) == ':' || at(part, joint) == '=' {
				if s.field(n, part[start:i], offset+joint, isTag) {
					return true
				}
			}
			i--
		}
	}
	return false
}

// field handles a field of a block, whose own name ends before joint. It reports whether the block has ended.
func (s *scanner) field(n name, field string, joint int, isTag bool) bool {
	holdsValue := oneOfFold(field, "value", "default", "defaultValue", "ParameterValue", "currentValue", "plaintext")
	switch {
	case isTag && (holdsValue || oneOfFold(field, "string")):
		s.elementText(n, joint)
	case holdsValue:
		s.value(n, skipBlanks(s.text, skipArrow(s.text, joint+1)), spaced)
	default:
		return oneOfFold(field, "name", "key", "ParameterKey")
	}
	return true
}

// skipArrow passes the second character of =>.
func skipArrow(text string, i int) int {
	if at(text, i) == '>' && text[i-1] == '=' {
		return i + 1
	}
	return i
}

// elementText judges the text of the XML element whose opening tag goes on at i.
func (s *scanner) elementText(n name, i int) {
	rest := ahead(s.text, i, lookBehind)
	start, end := strings.IndexByte(rest, '>')+1, strings.Index(rest, "</")
	if start == 0 || end < start {
		return
	}
	const opening, closing = "<![CDATA[", "]]>"
	if strings.HasPrefix(rest[start:end], opening) && strings.HasSuffix(rest[start:end], closing) {
		start, end = start+len(opening), end-len(closing)
	}
	if start < end && rest[start] != '<' {
		s.judge(n, i+start, i+end, spaced, true)
	}
}
