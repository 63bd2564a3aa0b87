package handover

import (
	"context"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// Check gives the reason why a conversation cannot be handed over with this brief now, or nil. It changes nothing.
func Check(dsh host.Status, from *catalog.Conversation, brief Brief) error {
	if dsh.Stopped {
		return wording.New("handover-not-connected")
	}
	if dsh.Bridge == nil {
		return wording.New("handover-not-connected").Because(dsh.Why)
	}
	for _, needed := range []bridge.Capability{bridge.CanCreate, bridge.CanPrompt} {
		if !dsh.Bridge.Can[needed] {
			return needed.Missing()
		}
	}
	switch {
	case from.RealCwd == "":
		return wording.New("handover-no-folder")
	case strings.TrimSpace(brief.Text) == "":
		return wording.New("handover-empty")
	case len(brief.Text) > bridge.MaxPromptBytes:
		return wording.New("handover-long", "limit", strconv.Itoa(bridge.MaxPromptBytes>>20)+" MiB")
	}
	return nil
}

// Start creates the conversation beside the old one, set up as that is, and sends it the brief. Once it exists, its id
// comes with any error. The remark, if there is one, says how it differs from the old one.
func Start(ctx context.Context, dsh *bridge.Client, from *catalog.Conversation, brief Brief) (id string, remark *wording.Reason, err error) {
	fresh := bridge.Successor{From: from.ID, Title: brief.Title}
	// A subagent belongs to no workspace itself.
	for _, member := range append(from.Owners(), from) {
		if member.Workspace != nil && member.RealCwd == from.RealCwd {
			fresh.WorkspaceID = member.Workspace.ID
		}
	}
	created, err := dsh.Create(ctx, fresh)
	if err != nil {
		return "", nil, err
	}
	if created.LostPreset != "" {
		remark = wording.New("handover-default-preset", "preset", created.LostPreset)
	}
	if err := dsh.Prompt(ctx, created.ID, bridge.Prompt{Text: brief.Text}); err != nil {
		return created.ID, remark, wording.New("handover-not-sent").Because(err)
	}
	return created.ID, remark, nil
}
