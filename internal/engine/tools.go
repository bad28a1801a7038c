package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"thresh/internal/fold"
	"thresh/internal/ledger"
	"thresh/internal/sheet"
	"thresh/internal/shell"
	"thresh/internal/tokens"
)

const (
	retrieveTool = "evict_retrieve"
	evictTool    = "evict_tool_result"
)

// A Tool is offered to the model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// RetrieveTool returns the tool that gives stored text back. It needs nothing of a host.
func RetrieveTool() Tool {
	return Tool{
		retrieveTool,
		"Get text that a [thresh KEY ...] marker stands for. With only key, returns all of it, paged. With grep or query and no key, searches every stored result.",
		json.RawMessage(`{"type":"object","properties":{"key":{"type":"string"},"lines":{"type":"string","description":"120-180"},` +
			`"grep":{"type":"string","description":"regex"},"query":{"type":"string","description":"words, ranked"},` +
			`"json":{"type":"string","description":"path: items[0].id"},` +
			`"rows":{"type":"string","description":"where ms>9 and url~api sort -ms limit 5, or count url"},"page":{"type":"integer"}}}`),
	}
}

// Describe returns all that thresh adds to each request.
func (e *Engine) Describe() (tools []Tool, prompt string) { return e.describe(e.profile("")) }

func (e *Engine) describe(p *profile) (tools []Tool, prompt string) {
	prompt = "Tool results may be shortened. [L120] numbers the line below it. [result #ab123] names a result, " +
		"so that later ones can point to its lines. These, [thresh ...] and [masked ...] are not file text: " +
		"never write them. THRESH=off before a command gets its output whole."
	if !e.offersTools(p) {
		return []Tool{}, prompt
	}
	return []Tool{RetrieveTool(), {
		evictTool,
		"Free context: replace large earlier tool results that you are done with by stubs, which evict_retrieve redeems.",
		json.RawMessage(`{"type":"object","properties":{"targets":{"type":"array","items":{"type":"string"},` +
			`"description":"keys, file paths or commands"}},"required":["targets"]}`),
	}}, prompt
}

// overhead estimates what describe adds to a request.
func (e *Engine) overhead(p *profile) int {
	tools, text := e.describe(p)
	for _, tool := range tools {
		text += fmt.Sprintf(`{"name":%q,"description":%q,"parameters":%s}`, tool.Name, tool.Description, tool.Parameters)
	}
	return tokens.Estimate(text)
}

// A ToolCall is the model's call of one of thresh's tools.
type ToolCall struct {
	Scope
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	PageBytes int             `json:"pageBytes"` // for a host that cuts results below the usual page
}

// Call runs one of thresh's tools. An error is an answer for the model too.
func (e *Engine) Call(call ToolCall) (answer string, err error) {
	p, arguments := e.profile(call.Cwd), gjson.ParseBytes(call.Arguments)
	record := ledger.Record{Kind: ledger.Retrieval, Session: call.Session, Tool: call.Name}
	switch call.Name {
	case retrieveTool:
		record.Key, answer, err = e.retrieve(p, call, arguments)
	case evictTool:
		answer, err = e.queue(p, e.conversation(call.Scope), arguments.Get("targets").Array())
	default:
		return "", fmt.Errorf("thresh has no tool named %.40q", call.Name)
	}
	if record.After = tokens.Estimate(answer); err != nil {
		err = errors.New(p.mask(err.Error()))
		record.After = tokens.Estimate(err.Error())
	}
	e.book(p, record)
	return answer, err
}

// queue marks results for eviction at the next step, and says what that will free.
func (e *Engine) queue(p *profile, c *conversation, targets []gjson.Result) (string, error) {
	switch {
	case len(targets) == 0:
		return "", errors.New("name the results in targets: each a key, a file's path or a command")
	case c == nil || c.lastRequest().Frozen:
		return "", errors.New("nothing was evicted: earlier messages cannot be changed with this model or host")
	}
	var lines []string
	for _, target := range targets {
		name := sheet.Clip(p.mask(target.String()), 200)
		matches := c.named(strings.TrimSpace(target.String()))
		if len(matches) == 0 {
			lines = append(lines, fmt.Sprintf("%s: no result in this conversation has that key, path or command.", name))
			continue
		}
		var ids, keys []string
		freed := 0
		for _, en := range matches {
			if en.Evicted || en.Queued || en.Gone || en.Key == "" {
				continue
			}
			if text, err := e.stored(p, en); err == nil {
				if gain := en.Tokens - e.evicted(p, en, text).Tokens; gain > 0 {
					ids, keys, freed = append(ids, en.ID), append(keys, en.Key), freed+gain
				}
			}
		}
		switch last := matches[len(matches)-1]; {
		case len(ids) > 0:
			c.record(event{Queued: ids})
			lines = append(lines, fmt.Sprintf("%s: evicting %s (%s), which frees about %d tokens%s.",
				name, sheet.Count(len(ids), "result"), strings.Join(slices.Compact(keys), ", "), freed, c.refilled(ids)))
		case last.Evicted || last.Queued:
			lines = append(lines, fmt.Sprintf("%s: already evicted, as %s.", name, last.Key))
		case last.Gone:
			lines = append(lines, name+": no longer in the context.")
		default:
			lines = append(lines, name+": left as it is, being too small to gain from a stub or not stored.")
		}
	}
	return strings.Join(lines, "\n"), nil
}

// refilled says how much of an eviction's gain goes to making whole the results that refer to it.
func (c *conversation) refilled(ids []string) string {
	count, most := 0, 0
	for _, e := range c.entries {
		if !e.Gone && !e.Queued && slices.ContainsFunc(e.Targets, func(owner string) bool { return slices.Contains(ids, owner) }) {
			count, most = count+1, most+e.Before-e.Tokens
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(", less up to %d for making whole %s that referred to it", most, sheet.Count(count, "later result"))
}

// named returns the results that the model can mean by target: those with that key, file
// or command, or failing that, those whose command holds it.
func (c *conversation) named(target string) []*entry {
	key := cmp.Or(sheet.KeyIn(target), target)
	for _, matches := range []func(*entry) bool{
		func(e *entry) bool {
			return e.Key == key || e.ID == target || e.Label == target || e.Command == target || e.Prints&shell.File != 0 && fold.SameFile(e.File, target)
		},
		func(e *entry) bool { return len(target) >= 4 && !e.Pinned && strings.Contains(e.Label, target) },
	} {
		if found := slices.DeleteFunc(slices.Clone(c.entries), func(e *entry) bool { return target == "" || !matches(e) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
