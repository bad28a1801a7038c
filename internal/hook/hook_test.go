package hook

import (
	"testing"
	"time"
)

func TestWorkIsGivenUpAtAPanicOrItsDeadline(t *testing.T) {
	never := make(chan bool)
	defer close(never)
	event := new(Event)
	if event.within(time.Minute, func() { panic("broken") }) || event.within(0, func() { <-never }) {
		t.Error("work that did not end well was taken to have")
	}
	if !event.within(time.Minute, func() {}) {
		t.Error("work that ended well was given up")
	}
}
