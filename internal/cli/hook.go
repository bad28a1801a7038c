package cli

import (
	"bytes"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"thresh/internal/host/known"
	"thresh/internal/serve"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer one event of a host's hooks, in JSON on stdio",
		Long: "Answer one event of a host's hooks. `thresh init` puts this command in the host's settings.\n" +
			"HOST is claude, codex, gemini, copilot or cursor. It always exits 0, as hosts take any other status for a refusal.",
		Example:            `  echo '{"hook_event_name":"SessionStart"}' | thresh hook claude`,
		DisableFlagParsing: true,
		Run: func(c *cobra.Command, args []string) {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				_ = c.Help()
				return
			}
			name := "hook"
			if at := slices.IndexFunc(args, func(arg string) bool { _, ok := known.Named(arg); return ok }); at >= 0 {
				name = args[at]
			}
			options := a.options(name)
			options.ShortLived = true
			options.Warn = nil // hosts would show it on every call; `thresh doctor` reports it

			input := bytes.NewBuffer(make([]byte, 0, 64<<10))
			_, _ = input.ReadFrom(io.LimitReader(os.Stdin, serve.MaxMessageBytes)) // a part of a payload is not JSON, and is answered as such
			reply, finish := known.Hook(name, input.Bytes(), options)
			_, _ = os.Stdout.Write(reply)
			finish()
		},
	}
}
