package call

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth is how deep package json lets a value nest.
const maxDepth = 10_000

// IsJSON reports whether text is one JSON value that does not nest too deep to be walked.
func IsJSON(text string) bool {
	// gjson's check is the faster one, but it has no limit, and a stack overflow cannot be recovered from.
	if len(text) > maxDepth && strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
		return json.Valid([]byte(text))
	}
	return gjson.Valid(text)
}

// Strings returns the strings in a JSON value, at any depth, but not its keys. Each has its place in Index.
// It makes one pass, where walking the tree would scan a deep value once for each level.
func Strings(value string) []gjson.Result {
	var found []gjson.Result
	for at := 0; ; {
		skipped := strings.IndexByte(value[at:], '"')
		if skipped < 0 {
			return found
		}
		text := gjson.Parse(value[at+skipped:])
		text.Index = at + skipped
		at = min(len(value), text.Index+max(1, len(text.Raw)))
		if isKey := strings.HasPrefix(strings.TrimLeft(value[at:], " \t\r\n"), ":"); !isKey {
			found = append(found, text)
		}
	}
}
