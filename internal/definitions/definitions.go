// Package definitions takes the prose out of the definitions of tools that a user seldom calls,
// and hands it over when the model needs it.
//
// An abridged tool keeps its name, its first sentence and the whole shape of its schema. A provider that
// binds the model's output to the schema can therefore still write every valid call.
package definitions

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"thresh/internal/tokens"
)

// A Tool is a definition, as a host offers it to the model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Tokens estimates what the definition adds to a request.
func (t Tool) Tokens() int {
	const form = `{"name":%q,"description":%q,"parameters":%s}`
	return tokens.Estimate(fmt.Sprintf(form, t.Name, t.Description, t.Parameters))
}

// A Section is a part of the system prompt that explains the tool or family of the same name.
type Section struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Host is what has to be known of one host's tools. A name in it may hold the wildcard "*".
type Host struct {
	// Core names the tools that always stay whole: those that most tasks need, and those that the host's own
	// flow depends on.
	Core []string
	// Families groups the tools that are used together. The tools of an MCP server are a family without being
	// listed, and any other tool is a family of its own.
	Families map[string][]string
	// Program names the tool through which the model calls the others from code. While it is offered, nothing is
	// abridged, because a hand-over would stop a program half-way.
	Program string
}

// FamilyOf returns the name of a tool's family.
func (h Host) FamilyOf(tool string) string {
	const mcp, separator = "mcp__", "__"
	if rest, isMCP := strings.CutPrefix(tool, mcp); isMCP {
		server, _, _ := strings.Cut(rest, separator)
		return mcp + server
	}
	for family, members := range h.Families {
		if matchesAny(members, tool) {
			return family
		}
	}
	return tool
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // A malformed pattern can still be a plain name.
		return matched || pattern == name
	})
}

// A Policy says which tools are abridged. It is fixed when a conversation starts, since a changed list of tools
// forfeits the provider's whole cache. The zero Policy abridges nothing.
type Policy struct {
	Abridge bool `json:"abridge,omitempty"`
	// Whole names the tools and families that stay whole beside the host's core.
	Whole []string `json:"whole,omitempty"`
}

// A family that spares each request fewer tokens than leastSaving is not worth the risk of one more request.
const leastSaving = 80

// A Family is the tools that are handed over together.
type Family struct {
	Name string
	// Before and After are the estimated tokens that the family adds to a request, whole and as it is sent.
	Before, After int

	abridged []abridgement
	section  string // The text that was taken out of the system prompt, if any.
}

// A List is one conversation's tools, as they are sent.
type List struct {
	Families []*Family
	byTool   map[string]*Family
}

// Decide abridges the tools that policy allows. The same arguments always give the same List.
// What will be handed over goes through clean first, so that the model is later shown exactly that text.
func Decide(host Host, policy Policy, tools []Tool, sections []Section, clean func(string) string) *List {
	if slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == host.Program }) {
		policy = Policy{}
	}
	list := &List{byTool: map[string]*Family{}}
	members := map[string][]Tool{}
	for _, tool := range tools {
		name := host.FamilyOf(tool.Name)
		if members[name] == nil {
			list.Families = append(list.Families, &Family{Name: name})
		}
		members[name] = append(members[name], tool)
	}
	for _, family := range list.Families {
		staysWhole := func(tool string) bool {
			isNamed := matchesAny(policy.Whole, tool) || matchesAny(policy.Whole, family.Name)
			return !policy.Abridge || isNamed || matchesAny(host.Core, tool)
		}
		family.decide(members[family.Name], sections, staysWhole, clean)
		for _, tool := range members[family.Name] {
			list.byTool[tool.Name] = family
		}
	}
	return list
}

func (f *Family) decide(tools []Tool, sections []Section, staysWhole func(string) bool, clean func(string) string) {
	section := ""
	if at := slices.IndexFunc(sections, func(s Section) bool { return s.Name == f.Name }); at >= 0 {
		section = sections[at].Text
	}
	f.Before = tokens.Estimate(section)
	saved := 0
	for _, tool := range tools {
		size := tool.Tokens()
		f.Before += size
		if staysWhole(tool.Name) {
			continue
		}
		short := abridge(tool, section != "")
		saving := size - short.stub.Tokens()
		if saving > 0 || section != "" {
			short.prose = clean(short.prose)
			f.abridged = append(f.abridged, short)
			saved += saving
		}
	}
	// A tool that can run at once needs the section at once.
	if len(f.abridged) == len(tools) {
		f.section = clean(strings.TrimSpace(section))
		saved += tokens.Estimate(section)
	}
	if saved < leastSaving {
		f.abridged, f.section, saved = nil, "", 0
	}
	f.After = f.Before - saved
}

// Stubs returns the abridged tools, each of which takes the place of the tool of the same name.
func (l *List) Stubs() []Tool {
	stubs := []Tool{}
	for _, family := range l.Families {
		for _, short := range family.abridged {
			stubs = append(stubs, short.stub)
		}
	}
	return stubs
}

// DroppedSections returns the names of the sections that leave the system prompt.
func (l *List) DroppedSections() []string {
	names := []string{}
	for _, family := range l.Families {
		if family.section != "" {
			names = append(names, family.Name)
		}
	}
	return names
}

// FamilyOf returns a tool's family, or nil if the list has no such tool.
func (l *List) FamilyOf(tool string) *Family { return l.byTool[tool] }
