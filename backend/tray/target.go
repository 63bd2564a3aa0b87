package tray

import (
	"encoding/base64"
	"encoding/json"

	"dsh-keeper/backend/cli"
)

// Target is where a click leads.
type Target = cli.Target

// The panels that a line or a notification can lead to.
var (
	PanelStart     = Target{Panel: "start"}
	PanelFindings  = Target{Panel: "cache"}
	PanelDoctor    = Target{Panel: "doctor"}
	PanelSnapshots = Target{Panel: "snapshots"}
	PanelQueue     = Target{Panel: "queue"}
	PanelBin       = Target{Panel: "bin"}
	PanelBackups   = Target{Panel: "backups"}
	PanelSettings  = Target{Panel: "settings"}
)

// InDSH leads to a conversation in DSH where the bridge can show it, and otherwise in Keeper.
func InDSH(id string) Target { return Target{Conversation: id, PreferDSH: true} }

// InKeeper leads to a conversation in Keeper's viewer.
func InKeeper(id string) Target { return Target{Conversation: id} }

// EncodeTarget gives text that needs no escaping, for a notification that may outlive Keeper.
func EncodeTarget(target Target) string {
	text, _ := json.Marshal(target)
	return base64.StdEncoding.EncodeToString(text)
}

// DecodeTarget takes what it cannot read for the zero Target, which still opens the window.
func DecodeTarget(encoded string) (target Target) {
	text, _ := base64.StdEncoding.DecodeString(encoded)
	_ = json.Unmarshal(text, &target)
	return target
}
