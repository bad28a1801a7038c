package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"thresh/internal/engine"
	"thresh/internal/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var host string
	c := &cobra.Command{
		Use:     "serve",
		Short:   "Answer a host's adapter, in JSON-RPC on stdio",
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"describe"}' | thresh serve`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			options := a.options(host)
			options.Tools = true
			options.CollectApart = nil // No call waits for it here, and only this process knows the host's keepDays.
			e := engine.New(options)
			go func() {
				for range time.Tick(time.Minute) { // not at once: the host's settings come first
					e.Tidy()
				}
			}()
			return serve.Lines(e, version, os.Stdin, os.Stdout)
		},
	}
	c.Flags().StringVar(&host, "host", "serve", "the host's `name`, for the ledger")
	return c
}
