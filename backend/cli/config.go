package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/store/state"
)

func (in *invocation) config() *cobra.Command {
	set := in.command("set KEY VALUE", "Change a setting", cobra.ExactArgs(2), func(ctx context.Context, args []string) error {
		before := in.service.Settings.Get()
		if err := in.service.Settings.Set(ctx, args[0], args[1]); err != nil {
			return err
		}
		after := in.service.Settings.Get()
		if err := in.printSettings(after, args[:1]); err != nil {
			return err
		}
		return in.previewSwitchedOn(ctx, before, after)
	})
	get := in.command("get [KEY]", "Print a setting, or all of them", cobra.MaximumNArgs(1), func(_ context.Context, args []string) error {
		settings, err := in.service.Settings.Read()
		if err != nil {
			return err
		}
		return in.printSettings(settings, args)
	})
	return group("config", "Print or change this home's settings", get, acceptYes(set))
}

// printSettings prints the one that keys names, or all if it is empty.
func (in *invocation) printSettings(settings state.Settings, keys []string) error {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	all := gjson.ParseBytes(encoded)
	if len(keys) == 0 && in.json {
		return in.printJSON(settings)
	}
	if len(keys) == 0 {
		var table [][]string
		for key, value := range all.ForEach {
			table = append(table, []string{key.Str, value.String()})
		}
		return printTable(in.stdout, table)
	}
	key, err := state.SettingKey(keys[0])
	if err != nil {
		return err
	}
	if in.json {
		return in.printJSON(map[string]any{key: all.Get(key).Value()})
	}
	_, err = fmt.Fprintln(in.stdout, all.Get(key))
	return err
}
