package cli

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/keeper"
)

// candidate is one thing that Tab can complete to, by the first of its words that starts with what is typed.
type candidate struct {
	words []string
	about *string
}

// source gives what it can read. A shell has no place for an error.
type source func(context.Context, *keeper.Service) []candidate

func spellings(id *string) []string {
	if id == nil {
		return nil
	}
	return []string{*id, strings.TrimPrefix(*id, "session-")}
}

func conversationsThat(admits func(conversations.Conversation) bool) source {
	return func(ctx context.Context, service *keeper.Service) (found []candidate) {
		rows, _ := service.Conversations.List(ctx, conversations.Filter{})
		for _, c := range rows {
			if admits(c) {
				found = append(found, candidate{spellings(&c.ID), c.Title})
			}
		}
		return found
	}
}

func withSnapshots(ctx context.Context, service *keeper.Service) (found []candidate) {
	snapshots, _ := service.Conversations.Snapshots(ctx)
	for _, snapshot := range snapshots {
		found = append(found, candidate{spellings(&snapshot.ID), snapshot.Title})
	}
	return found
}

func binEntries(ctx context.Context, service *keeper.Service) (found []candidate) {
	entries, _ := service.Bin.List(ctx)
	for _, entry := range entries {
		found = append(found, candidate{append([]string{entry.Entry}, spellings(entry.ID)...), entry.Title})
	}
	return found
}

func findingsThatAreDamage(damage bool) source {
	return func(ctx context.Context, service *keeper.Service) (found []candidate) {
		findings, _ := service.Doctor.Check(ctx)
		for _, finding := range findings {
			if (finding.Kind == "damaged") == damage {
				found = append(found, candidate{spellings(finding.ID), finding.Title})
			}
		}
		return found
	}
}

func queued(_ context.Context, service *keeper.Service) (found []candidate) {
	queue, _ := service.Queue()
	for _, item := range queue.Items {
		found = append(found, candidate{append([]string{item.Item}, spellings(&item.ID)...), new(item.Action + " " + text(item.Title))})
	}
	return found
}

func runs(ctx context.Context, service *keeper.Service) (found []candidate) {
	history, _ := service.AutoArchive.History(ctx)
	for _, run := range history {
		found = append(found, candidate{[]string{run.ID}, new(date(&run.At))})
	}
	return found
}

// workspaces go by their ids where a title is no plain word.
func workspaces(ctx context.Context, service *keeper.Service) (found []candidate) {
	all, _ := service.Conversations.Workspaces(ctx)
	for _, workspace := range all {
		found = append(found, candidate{[]string{workspace.Title, workspace.ID}, &workspace.Title})
	}
	return found
}

func pricedModels(_ context.Context, service *keeper.Service) (found []candidate) {
	prices, _ := service.Usage.Prices()
	for _, model := range slices.Sorted(maps.Keys(prices.Models)) {
		found = append(found, candidate{[]string{model}, &prices.Currency})
	}
	return found
}

func settingKeys(*cobra.Command, []string, string) (keys []string, _ cobra.ShellCompDirective) {
	encoded, _ := json.Marshal(state.Settings{})
	for key := range gjson.ParseBytes(encoded).ForEach {
		keys = append(keys, key.Str)
	}
	return keys, noFileNames
}

func settingValues(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return state.SettingChoices(args[0]), noFileNames
}
