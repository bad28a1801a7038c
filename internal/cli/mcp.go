package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"thresh/internal/engine"
	"thresh/internal/serve"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer retrieval as an MCP server, on stdio",
		Long: "Offer evict_retrieve, which gives back and searches stored text, to a model\n" +
			"that may not run `thresh recall` in a shell.",
		Example: "  claude mcp add thresh -- thresh mcp",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			session := cmp.Or(os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("COPILOT_AGENT_SESSION_ID"))
			scope := engine.Scope{Session: session, Cwd: a.cwd}
			return serve.MCP(c.Context(), a.options("mcp"), scope, version, os.Stdin, os.Stdout)
		},
	}
}
