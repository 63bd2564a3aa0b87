package tray

import "strings"

// Target is where a click leads: a panel's id, or a conversation. It is text, because a notification outlives Keeper.
type Target string

// The panels that a line or a notification can lead to.
const (
	PanelStart     = "start"
	PanelFindings  = "cache"
	PanelDoctor    = "doctor"
	PanelSnapshots = "snapshots"
	PanelQueue     = "queue"
	PanelBin       = "bin"
	PanelSettings  = "settings"
)

const inDSH, inKeeper = "dsh:", "keeper:"

// InDSH leads to a conversation in DSH where the bridge can show it, and otherwise in Keeper.
func InDSH(id string) Target { return Target(inDSH + id) }

// InKeeper leads to a conversation in Keeper's viewer.
func InKeeper(id string) Target { return Target(inKeeper + id) }

// Conversation gives the id that the target leads to, or "" for a panel.
func (t Target) Conversation() (id string, prefersDSH bool) {
	if id, found := strings.CutPrefix(string(t), inDSH); found {
		return id, true
	}
	if id, found := strings.CutPrefix(string(t), inKeeper); found {
		return id, false
	}
	return "", false
}
