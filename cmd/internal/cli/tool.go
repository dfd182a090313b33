package cli

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/glovebox-mcp/glovebox/cmd/internal/install"
	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// runFlags are the flags that every tool has.
type runFlags struct {
	output, text, maxMemory, sandbox string
	overwrite, recursive, strict     bool
	json, ndjson, progress, quiet    bool
	hasText                          bool
	concurrency                      int
	// optionFiles are the files that options were read from. On macOS they are read again inside the sandbox.
	optionFiles []string
}

func toolCommand(c *catalog.Catalog, name string, entry catalog.Entry) *cobra.Command {
	var flags runFlags
	given := tools.Options{}
	cmd := &cobra.Command{
		Use:     name + " INPUT...",
		Short:   entry.Tool.Summary,
		Long:    longHelp(entry),
		Example: examplesOf(entry),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.hasText = cmd.Flags().Changed("input")
			r := newReport(entry.Tool, flags)
			return r.finish(runTool(c, entry, given, args, flags, r))
		},
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVarP(&flags.output, "output", "o", "", "a new file, a folder, or - for standard output, as a `PATH`")
	set.BoolVar(&flags.overwrite, "overwrite", false, "replace existing results, but never an input")
	set.BoolVarP(&flags.recursive, "recursive", "r", false, "take the suitable files in folders")
	set.IntVarP(&flags.concurrency, "concurrency", "j", 0, "work on `N` inputs at once (default: up to 4; media 1)")
	set.BoolVar(&flags.json, "json", false, "print the results as one line of JSON")
	set.BoolVar(&flags.ndjson, "ndjson", false, "print progress and results as lines of JSON")
	set.BoolVar(&flags.progress, "progress", false, "show progress even without a terminal")
	set.BoolVarP(&flags.quiet, "quiet", "q", false, "print no status lines")
	if entry.Tool.Family == tools.Text {
		cmd.Use = name + " [FILE...]"
		set.StringVar(&flags.text, "input", "", "the `TEXT` to work on, in place of a file or standard input")
	} else {
		set.BoolVar(&flags.strict, "strict", false, "fail if a size target is missed")
		set.Bool("verbose", false, "accepted for compatibility; errors are always given in full")
	}
	addSandboxFlags(cmd, &flags.maxMemory, &flags.sandbox)
	addOptionFlags(cmd, entry, given, &flags.optionFiles)
	return cmd
}

// runTool confines this process to what the command line names, and then runs the tool.
func runTool(c *catalog.Catalog, entry catalog.Entry, given tools.Options, args []string, flags runFlags, r *report) error {
	if flags.concurrency < 0 {
		return tools.Errorf(tools.InvalidOptions, "--concurrency must be at least 1")
	}
	steps, err := c.Steps(entry, given)
	if err != nil {
		return err
	}
	call := runner.Call{Steps: steps, Output: flags.output, Parallel: flags.concurrency, Progress: r.progress, Finished: r.outcome}
	command := policy.Command{Overwrite: flags.overwrite, MaxMemory: flags.maxMemory, Sandbox: flags.sandbox}
	for _, step := range steps {
		usePasswordVariable(step)
		for _, need := range slices.Concat(step.Tool.Needs, step.Tool.MayNeed) {
			command.Converters = append(command.Converters, need.Name)
		}
	}
	if call.Beside, err = os.Getwd(); err != nil {
		return err
	}
	if call.Output == "-" || call.Output == "/dev/stdout" {
		if flags.json || flags.ndjson {
			return tools.Errorf(tools.InvalidOptions, "-o - and JSON output cannot share standard output").WithHint("Name a file with -o.")
		}
		call.Output, call.Sink = "", os.Stdout
	}
	call.SaveText = call.Output != ""
	in := inputs{tool: steps[0].Tool, recursive: flags.recursive, call: &call}
	if err := in.addAll(args, flags, entry.Utility != nil && entry.Utility.IgnoresInput); err != nil {
		return err
	}
	command.Read = slices.Concat(in.read, flags.optionFiles)
	if last := steps[len(steps)-1].Tool; call.SaveText || call.Sink == nil && last.Writes() && last.Family != tools.Text {
		command.Write = in.destinations()
	}

	p, err := policy.ForCommand(command)
	if err != nil {
		return tools.Errorf(tools.InvalidOptions, "%v", err)
	}
	if _, err := confineProcess(p); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	call.Guard = fsguard.New(p)
	call.Guard.Sweep()
	_, err = runner.New(p).Run(ctx, call)
	return err
}

// usePasswordVariable keeps a password out of the command line, where other users can read it.
func usePasswordVariable(step tools.Step) {
	takes := slices.ContainsFunc(step.Tool.Options(), func(o tools.Option) bool { return o.Name == "password" })
	if password := policy.Variable("PASSWORD"); takes && password != "" && step.Options["password"] == nil {
		step.Options["password"] = tools.Quote(password)
	}
}

func longHelp(entry catalog.Entry) string {
	tool := entry.Tool
	help := tool.Summary + "\n"
	if tool.Inputs.Accept != nil {
		help += "\nTakes: " + strings.Join(tool.Inputs.Accept, ", ")
	}
	for _, name := range tool.Converters() {
		help += "\nNeeds: " + name
	}
	if names := aliasNames(tool); len(names) > 0 {
		help += "\nNames: " + tool.Name + ", " + strings.Join(names, ", ")
	}
	return strings.TrimSpace(help)
}

func aliasNames(tool *tools.Tool) []string {
	names := []string{}
	for _, alias := range tool.Aliases {
		names = append(names, alias.Name)
	}
	return names
}

func examplesOf(entry catalog.Entry) string {
	var lines []string
	for _, e := range entry.Tool.Examples {
		lines = append(lines, "  # "+e.Prompt, "  "+commandLine(entry.Tool.Name, e.Inputs, e.Options))
	}
	if entry.Utility != nil {
		for _, e := range entry.Utility.Examples {
			if e.InputEncoding == "" {
				lines = append(lines, "  "+commandLine(entry.Tool.Name, []string{"--input", e.Input}, e.Params))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// commandLine spells a call for a POSIX shell. options is a JSON object, or "".
func commandLine(name string, args []string, options string) string {
	words := append([]string{"glovebox", name}, args...)
	var given tools.Options
	_ = json.Unmarshal([]byte(options), &given) // "" gives none
	for _, option := range slices.Sorted(maps.Keys(given)) {
		var items []string
		switch value, flag := given[option], strings.Replace("--"+kebab(option)+" ", "--output ", "--param-output ", 1); {
		case bytes.Equal(value, []byte("true")):
			words = append(words, strings.TrimSpace(flag))
		case bytes.Equal(value, []byte("false")):
			words = append(words, "--no-"+kebab(option))
		case json.Unmarshal(value, &items) == nil:
			words = append(words, strings.TrimSpace(flag), strings.Join(items, ","))
		default:
			words = append(words, strings.TrimSpace(flag), tools.Scalar(value))
		}
	}
	return install.ShellLine(words)
}
