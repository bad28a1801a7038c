package engine

import "thresh/internal/config"

// Validate returns what Configure would ignore of a host's settings, and puts none of them in force.
func Validate(settings map[string]any) []config.Problem {
	// An engine with no folders reads no files, so every problem is one of these settings'.
	return New(Options{}).Configure(settings).Problems
}
