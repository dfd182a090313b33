package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/glovebox-mcp/glovebox/cmd/internal/store"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
)

func configCommand(c *catalog.Catalog) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change the stored settings",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return showConfig(asJSON) },
	}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	change := func(apply func(folder string) error) error {
		folder := policy.SettingsDir()
		if folder == "" {
			return failure(errors.New("there is no home folder; set GLOVEBOX_CONFIG_DIR"))
		}
		if err := apply(folder); err != nil {
			return failure(err)
		}
		return showConfig(asJSON)
	}
	cmd.AddCommand(&cobra.Command{
		Use:       "set tools LIST | memory on|off | experimental on|off",
		Short:     "Store one setting",
		Args:      cobra.ExactArgs(2),
		ValidArgs: []string{"tools", "memory", "experimental"},
		RunE: func(_ *cobra.Command, args []string) error {
			value, err := settingOf(c, args[0], args[1])
			if err != nil {
				return err
			}
			return change(func(folder string) error { return store.Set(folder, args[0], value) })
		},
	}, &cobra.Command{
		Use:   "reset",
		Short: "Forget the settings and the favourites",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return change(store.Reset) },
	})
	return cmd
}

func settingOf(c *catalog.Catalog, name, value string) (json.RawMessage, error) {
	switch name {
	case "tools":
		words := policy.Words(value)
		if unknown := c.Unknown(words); len(unknown) > 0 || len(words) == 0 {
			return nil, tools.Errorf(tools.InvalidOptions, "%q is not a list of tools", strings.Join(unknown, ",")).
				WithHint("Use lean, all, default, pdf, image, files, media, text or tools' names, separated by commas.")
		}
		if slices.ContainsFunc(words, func(word string) bool { return c.Utility(word) != nil }) {
			fmt.Fprintln(os.Stderr, "warning: a utility is never listed by its own name; text lists the tools that run them all")
		}
		return tools.Quote(strings.Join(words, ",")), nil
	case "memory", "experimental":
		switch strings.ToLower(value) {
		case "on", "true":
			return json.RawMessage("true"), nil
		case "off", "false":
			return json.RawMessage("false"), nil
		}
		return nil, tools.Errorf(tools.InvalidOptions, "%s takes on or off", name)
	}
	return nil, tools.Errorf(tools.InvalidOptions, "there is no setting %q", name).WithHint("The settings are tools, memory and experimental.")
}

func showConfig(asJSON bool) error {
	settings, settingsErr := policy.LoadSettings()
	usage, usageErr := store.LoadUsage(policy.SettingsDir())
	memory, memoryErr := settings.Remembers()
	if err := errors.Join(settingsErr, usageErr, memoryErr); err != nil {
		fmt.Fprintln(os.Stderr, "warning:", err)
	}
	favourites := []string{}
	if memory {
		favourites = usage.Favourites(time.Now())
	}
	if asJSON {
		return printJSON(struct {
			Dir        string          `json:"dir"`
			Settings   policy.Settings `json:"settings"`
			Memory     bool            `json:"memory"`
			Favourites []string        `json:"favourites"`
		}{policy.SettingsDir(), settings, memory, favourites})
	}
	fmt.Printf("folder      %s\ntools       %s\nmemory      %s\nfavourites  %s\n", policy.SettingsDir(),
		cmp.Or(settings.Tools, "lean"), map[bool]string{true: "on", false: "off"}[memory], cmp.Or(strings.Join(favourites, ", "), "none"))
	return nil
}
