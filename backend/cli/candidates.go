package cli

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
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

func withSnapshots(ctx context.Context, service *keeper.Service) []candidate {
	snapshots, _ := service.Conversations.Snapshots(ctx)
	return jsonx.List(snapshots, func(snapshot conversations.Snapshot) candidate {
		return candidate{spellings(&snapshot.ID), snapshot.Title}
	})
}

func binEntries(ctx context.Context, service *keeper.Service) []candidate {
	entries, _ := service.Bin.List(ctx)
	return jsonx.List(entries, func(entry restore.BinEntry) candidate {
		return candidate{append([]string{entry.Entry}, spellings(entry.ID)...), entry.Title}
	})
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

func queued(_ context.Context, service *keeper.Service) []candidate {
	queue, _ := service.Queue()
	return jsonx.List(queue.Items, func(item change.QueueItem) candidate {
		return candidate{append([]string{item.Item}, spellings(&item.ID)...), new(item.Action + " " + text(item.Title))}
	})
}

func runs(ctx context.Context, service *keeper.Service) []candidate {
	history, _ := service.AutoArchive.History(ctx)
	return jsonx.List(history, func(run autoarchive.Run) candidate {
		return candidate{[]string{run.ID}, new(date(&run.At))}
	})
}

// workspaces go by their ids where a title is no plain word.
func workspaces(ctx context.Context, service *keeper.Service) []candidate {
	all, _ := service.Conversations.Workspaces(ctx)
	return jsonx.List(all, func(workspace conversations.Workspace) candidate {
		return candidate{[]string{workspace.Title, workspace.ID}, &workspace.Title}
	})
}

func pricedModels(_ context.Context, service *keeper.Service) []candidate {
	prices, _ := service.Usage.Prices()
	return jsonx.List(slices.Sorted(maps.Keys(prices.Models)), func(model string) candidate {
		return candidate{[]string{model}, &prices.Currency}
	})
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

func backupIDs(_ context.Context, service *keeper.Service) []candidate {
	all, _ := service.Backups.List("")
	return jsonx.List(all, func(one backups.Summary) candidate { return candidate{[]string{one.Backup}, new(date(&one.At))} })
}
