package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"thresh/internal/engine"
)

func (a *app) settingsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "settings",
		Short:   "Print the settings in force here, as TOML",
		Example: "  thresh settings",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			loaded := engine.New(a.options("cli")).Config(a.cwd)
			out := c.OutOrStdout()
			userFile := filepath.Join(a.dirs.Config, "config.toml")
			fmt.Fprintf(out, "# Set these in %s, or for one project in its .thresh.toml.\n", userFile)
			for _, field := range loaded.Settings.Schema() {
				value, _ := json.Marshal(field.Value) // these values read the same in TOML
				fmt.Fprintf(out, "\n# %s\n%s = %s\n", field.Help, field.Name, value)
			}
			if len(loaded.Problems) > 0 {
				return exitCode(1)
			}
			return nil
		},
	}
}
