package hook

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"thresh/internal/call"
)

// Some hosts want a replacement in the same shape as the tool's own result. This file builds those.

// Fields is a JSON object on its way out.
type Fields = map[string]any

// With returns an object that has value under key, and is otherwise as it was.
func With(object map[string]gjson.Result, key string, value any) Fields {
	changed := Fields{}
	for name, old := range object {
		changed[name] = json.RawMessage(old.Raw)
	}
	changed[key] = value
	return changed
}

// ShortenBlocks shortens each text in a list of content blocks. It returns nil if none has changed.
func (e *Event) ShortenBlocks(c call.Call, list gjson.Result) any {
	var blocks []any
	id, changed := c.ID, false
	for i, block := range list.Array() {
		blocks = append(blocks, json.RawMessage(block.Raw))
		parts := block.Map()
		if parts["type"].Str != "text" {
			continue
		}
		c.ID = id + "/" + strconv.Itoa(i)
		if offer := e.Shorten(e.Result(c, parts["text"].Str, call.Outcome{})); offer.Changed {
			blocks[i], changed = With(parts, "text", offer.Text), true
		}
	}
	if !changed {
		return nil
	}
	return blocks
}

// MaskValue masks the strings in a result of any shape. It returns nil if none has changed.
func (e *Event) MaskValue(scope call.Scope, value gjson.Result) any {
	// The value is decoded once, because gjson would scan a deep one again for each level.
	var tree any
	decoder := json.NewDecoder(strings.NewReader(value.Raw))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // It is a part of a valid payload, or else absent.

	changed := false
	tree = mapStrings(tree, func(text string) string {
		masked := e.Mask(scope, text)
		changed = changed || masked != text
		return masked
	})
	if !changed {
		return nil
	}
	return tree
}

// mapStrings changes the strings in a decoded value. It skips encoded media, which may look like anything.
func mapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i, item := range value {
			value[i] = mapStrings(item, change)
		}
	case Fields:
		if kind := value["type"]; kind == "image" || kind == "audio" || kind == "pdf" {
			break
		}
		for key, item := range value {
			value[key] = mapStrings(item, change)
		}
	}
	return value
}
