package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
)

type listing struct {
	Slug     string       `json:"slug"`
	Title    string       `json:"title"`
	Family   tools.Family `json:"family"`
	Summary  string       `json:"summary"`
	Requires []string     `json:"requires"`
	Aliases  []string     `json:"aliases"`
}

func listings(c *catalog.Catalog, withUtilities bool) []listing {
	var all []listing
	for _, tool := range c.Tools() {
		if !tool.Inputs.None {
			all = append(all, listing{tool.Name, tool.Title, tool.Family, tool.Summary, tool.Converters(), aliasNames(tool)})
		}
	}
	if withUtilities {
		for _, u := range c.Utilities() {
			all = append(all, listing{u.ID, u.Name, tools.Text, u.Description, []string{}, []string{}})
		}
	}
	return all
}

func listCommand(c *catalog.Catalog) *cobra.Command {
	var asJSON bool
	var family string
	families := []tools.Family{tools.PDF, tools.Image, tools.Files, tools.Media, tools.Text}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tools",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			wanted := tools.Family(strings.ToLower(family))
			if wanted != "" && !slices.Contains(families, wanted) {
				return tools.Errorf(tools.InvalidOptions, "--family must be one of %s", families)
			}
			all := slices.DeleteFunc(listings(c, wanted == tools.Text), func(l listing) bool { return wanted != "" && l.Family != wanted })
			slices.SortStableFunc(all, func(a, b listing) int { return slices.Index(families, a.Family) - slices.Index(families, b.Family) })
			if asJSON {
				return printJSON(all)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for i, l := range all {
				if i == 0 || l.Family != all[i-1].Family {
					fmt.Fprintf(table, "%s\n", l.Family)
				}
				fmt.Fprintf(table, "  %s\t%s\n", l.Slug, l.Summary)
			}
			if wanted == "" {
				fmt.Fprintf(table, "  and %d utilities: glovebox list --family text\n", len(c.Utilities()))
			}
			return failure(table.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&family, "family", "", "only one `FAMILY`: pdf, image, files, media or text")
	offer(cmd, "family", "pdf", "image", "files", "media", "text")
	return cmd
}

func suggestCommand(c *catalog.Catalog) *cobra.Command {
	return &cobra.Command{
		Use:     "suggest WORDS...",
		Aliases: []string{"find-tool"},
		Short:   "Find the tool for a job, from plain words",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, words []string) error {
			hits := c.Search(strings.Join(words, " "))
			if len(hits) == 0 {
				return tools.Errorf(tools.NotFound, "no tool matches").WithHint("Try other words, in English, or glovebox list.")
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, hit := range hits[:min(len(hits), 5)] {
				fmt.Fprintf(table, "%s\t%s\n", hit.Tool.Name, hit.Tool.Summary)
			}
			return failure(table.Flush())
		},
	}
}

func helpCommand(c *catalog.Catalog) *cobra.Command {
	return &cobra.Command{
		Use:               "help [TOOL]",
		Short:             "Explain a tool or a command",
		ValidArgsFunction: completeTools(c),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, _, err := cmd.Root().Find(args)
			if len(args) > 0 && (err != nil || target == cmd.Root()) {
				return unknownTool(c, args[0])
			}
			target.SetOut(os.Stdout)
			return target.Help()
		},
	}
}

func completeTools(c *catalog.Catalog) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
		for _, l := range listings(c, true) {
			for _, name := range append(l.Aliases, l.Slug) {
				if len(args) == 0 && strings.HasPrefix(name, prefix) {
					names = append(names, cobra.CompletionWithDesc(name, l.Title))
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
