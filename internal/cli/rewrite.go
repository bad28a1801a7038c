package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"thresh/internal/shell"
)

// rtk's exit statuses. Its 0 means "rewritten and allowed", and thresh never grants approval.
const (
	notRewritten exitCode = 1
	rewrittenAsk exitCode = 3
)

func (a *app) rewriteCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "rewrite LINE",
		Short: "Print a shell line with `thresh run` put in, for hosts that can only change the command",
		Long: "Print the line with `thresh run` in front of each command whose output goes to the model,\n" +
			"and exit 3; or print nothing and exit 1. This is rtk's protocol, so plugins made for rtk work\n" +
			"with RTK_BIN=thresh.",
		Example: "  thresh rewrite 'cd repo && cargo test'",
		RunE: func(c *cobra.Command, words []string) error {
			if len(words) == 0 {
				return errors.New("give the shell line; see `thresh rewrite --help`")
			}
			self, err := os.Executable()
			// On Windows the line may be PowerShell's, and Git Bash alters the arguments
			// that it gives a native program.
			if err != nil || runtime.GOOS == "windows" {
				return notRewritten
			}
			rewriter := shell.Rewriter{Self: self, OnPath: program() == "thresh", IsProgram: isProgram}
			line, ok := rewriter.Rewrite(strings.Join(words, " "))
			if !ok {
				return notRewritten
			}
			fmt.Fprintln(c.OutOrStdout(), line)
			return rewrittenAsk
		},
	}
	c.Flags().SetInterspersed(false)
	return c
}

func isProgram(name string) bool {
	if _, exported := os.LookupEnv("BASH_FUNC_" + name + "%%"); exported {
		return false
	}
	if shell.IsTool(name) {
		return true
	}
	_, err := exec.LookPath(name)
	return err == nil
}
