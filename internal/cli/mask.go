package cli

import (
	"os"

	"github.com/spf13/cobra"

	"thresh/internal/engine"
)

func (a *app) maskCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mask",
		Short:   "Mask the secrets in stdin, and change nothing else",
		Example: "  env | thresh mask",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return engine.New(a.options("cli")).MaskStream(engine.Call{Scope: engine.Scope{Cwd: a.cwd}}, os.Stdin, os.Stdout)
		},
	}
}
