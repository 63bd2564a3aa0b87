package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/overview"
)

func (in *invocation) bridge() *cobra.Command {
	return group("bridge", "Keeper's plugin in DSH, through which changes show in a running DSH at once",
		in.command("status", "Tell whether the plugin is installed, and whether DSH answers", cobra.NoArgs, in.printHost),
		in.changing("install", "Add the plugin to this home, or bring it up to date", cobra.NoArgs, conversations.PoolConversations, &connection.ConnectRequest{}),
		in.changing("remove", "Take the plugin out of this home", cobra.NoArgs, conversations.PoolConversations, &connection.DisconnectRequest{}),
	)
}

func (in *invocation) host() *cobra.Command {
	return in.command("host", "Tell whether DSH is running on this home, and whether the bridge is installed", cobra.NoArgs, in.printHost)
}

var bridgeSentences = map[string]string{
	"absent":   "The bridge is not installed. 'dsh-keeper bridge install' adds it.",
	"current":  "The bridge is installed and up to date.",
	"outdated": "The bridge is another Keeper version's. 'dsh-keeper bridge install' updates it.",
	"broken":   "The bridge is damaged. 'dsh-keeper bridge install' repairs it.",
}

func (in *invocation) printHost(ctx context.Context, _ []string) error {
	summary, err := in.service.Overview.Read(ctx)
	if err != nil {
		return err
	}
	if in.json {
		return in.printJSON(struct {
			overview.Host
			Bridge string `json:"bridge"`
		}{summary.Host, summary.Bridge})
	}
	in.say("%s: %s", summary.Host.State, summary.Host.Reason)
	in.say("%s", bridgeSentences[summary.Bridge])
	return nil
}
