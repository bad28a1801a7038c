package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// showsColour asks a console to obey escape codes, which by default it prints.
func showsColour(terminal *os.File) bool {
	var mode uint32
	console := windows.Handle(terminal.Fd())
	if windows.GetConsoleMode(console, &mode) != nil {
		return false
	}
	return windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
