package cli

import (
	"os"

	"github.com/spf13/cobra"

	"thresh/internal/engine"
	"thresh/internal/serve"
)

func (a *app) maskCommand() *cobra.Command {
	var host string
	c := &cobra.Command{
		Use:     "mask",
		Short:   "Mask the secrets in stdin, and change nothing else",
		Example: "  env | thresh mask",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if host == "" {
				here := engine.Call{Scope: engine.Scope{Cwd: a.cwd}}
				return engine.New(a.options("cli")).MaskStream(here, os.Stdin, os.Stdout)
			}
			options := a.options(host)
			options.ShortLived = true
			return serve.MaskAlone(engine.New(options), os.Stdin, os.Stdout)
		},
	}
	c.Flags().StringVar(&host, "host", "", "for this `host`'s adapter, whose first line is its settings and the call")
	return c
}
