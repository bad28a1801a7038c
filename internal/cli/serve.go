package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"thresh/internal/engine"
	"thresh/internal/host/known"
	"thresh/internal/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var host string
	c := &cobra.Command{
		Use:     "serve",
		Short:   "Answer a host's plugin, in JSON-RPC on stdio",
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"describe"}' | thresh serve`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			options := a.options(host)
			options.Tools = true
			h, _ := known.Named(host)
			options.ShortLived, options.Restores = h.ServesOnce, h.Restores
			options.CollectApart = nil // No call waits for it here, and only this process knows the host's keepDays.
			e := engine.New(options)
			go func() {
				// The first tick is a minute away, so the host's settings are in force by then.
				for range time.Tick(time.Minute) {
					e.Tidy()
				}
			}()
			return serve.Lines(e, version, os.Stdin, os.Stdout)
		},
	}
	c.Flags().StringVar(&host, "host", "serve", "the host's `name`, by which its calls are decoded and booked")
	return c
}
