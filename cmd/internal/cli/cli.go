// Package cli is the terminal's view of glovebox: sub-commands, flags, progress and exit codes.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/glovebox-mcp/glovebox/cmd/internal/release"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
)

// An exitStatus is an error that has already been reported.
type exitStatus int

// The exit statuses.
const (
	exitFailure      exitStatus = 1
	exitUsage        exitStatus = 2
	exitPartial      exitStatus = 3
	exitDependency   exitStatus = 4
	exitTargetNotMet exitStatus = 5
	exitPassword     exitStatus = 6
	exitInterrupted  exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func statusOf(code tools.Code) exitStatus {
	switch code {
	case tools.InvalidOptions:
		return exitUsage
	case tools.MissingDependency:
		return exitDependency
	case tools.TargetNotMet:
		return exitTargetNotMet
	case tools.NeedsPassword, tools.WrongPassword:
		return exitPassword
	case tools.Aborted, tools.Timeout:
		return exitInterrupted
	default:
		return exitFailure
	}
}

// Main runs a command line and returns its exit status.
func Main(c *catalog.Catalog, args []string) int {
	root := rootCommand(c, args)
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	if status, reported := errors.AsType[exitStatus](err); reported {
		return int(status)
	}
	if coded, isCoded := errors.AsType[*tools.Error](err); isCoded {
		fmt.Fprintln(os.Stderr, "glovebox:", coded.Detail())
		return int(statusOf(coded.Code))
	}
	// Every command gives its failures a code, so what is left is cobra's refusal of the command line.
	fmt.Fprintf(os.Stderr, "glovebox: %v\n", err)
	return int(exitUsage)
}

// failure gives an error that is not one of usage its code.
func failure(err error) error {
	if err == nil {
		return nil
	}
	return tools.AsError(err)
}

func rootCommand(c *catalog.Catalog, args []string) *cobra.Command {
	var flags policy.Flags
	root := &cobra.Command{
		Use:   "glovebox",
		Short: "File tools and text utilities, confined by the kernel",
		Long: "File tools and text utilities, confined by the kernel.\n\n" +
			"Run a tool with glovebox TOOL INPUT... [flags]. glovebox list names the tools, and glovebox help TOOL explains one.\n" +
			"With no command and no terminal on standard input, glovebox serves MCP, as glovebox mcp does.",
		Example: "  glovebox merge-pdf a.pdf b.pdf -o both.pdf\n  glovebox image-resizer '*.jpg' --width 1600\n  echo aGk= | glovebox base64_decode",
		Version: release.Version(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownTool(c, args[0])
			}
			return nil
		},
		ValidArgsFunction: completeTools(c),
		SilenceErrors:     true,
		SilenceUsage:      true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) && cmd.Flags().NFlag() == 0 {
				return cmd.Help()
			}
			return serve(c, flags)
		},
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(explainFlag(c))
	addServerFlags(root, &flags)
	root.Flags().VisitAll(hide)
	mcp, completing := mcpCommand(c), len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd)
	if !completing {
		mcp.SetOut(os.Stderr) // standard output is the protocol's
	}
	root.AddCommand(mcp, listCommand(c), suggestCommand(c), configCommand(c), doctorCommand(c), installCommand(c), uninstallCommand())
	root.SetHelpCommand(helpCommand(c))

	// Only the named tool gets a command: building three hundred would slow every start.
	if len(args) > 1 && (args[0] == "help" || completing) {
		args = args[1:]
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && !hasCommand(root, args[0]) {
		if entry, err := c.Lookup(args[0]); err == nil && !entry.Tool.Inputs.None {
			root.AddCommand(toolCommand(c, args[0], entry))
		}
	}
	return root
}

func hasCommand(root *cobra.Command, name string) bool {
	found, _, err := root.Find([]string{name})
	return err == nil && found != root
}

func unknownTool(c *catalog.Catalog, name string) error {
	_, err := c.Lookup(name)
	if err == nil {
		return tools.Errorf(tools.InvalidOptions, "%s must come first on the command line, and must be a tool that takes files or text", name)
	}
	refusal := tools.AsError(err)
	refusal.Hint = strings.Replace(refusal.Hint, "find-tool", "glovebox suggest WORDS", 1)
	return refusal
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printJSON writes one line of JSON to standard output.
func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return failure(encoder.Encode(value))
}
