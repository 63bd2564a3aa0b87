package autoarchive

import (
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
)

func hasSnapshots(c *catalog.Conversation) bool {
	return slices.ContainsFunc(c.Family(), func(member *catalog.Conversation) bool { return member.HasSnapshots })
}

// planSnapshots takes the conversation's snapshots, and then those of its subagents.
func (p Planner) planSnapshots(current *change.State, item *change.Item) {
	item.AnyState = true
	for _, member := range item.Conversation.Family() {
		if !member.HasSnapshots {
			continue
		}
		part := change.NewItem(change.CleanSnapshots, member)
		if p.Snapshots(current, part, current.Settings.DeleteTo); part.Status != change.Planned {
			item.Skip(part.Why)
			return
		}
		if item.Bytes += part.Bytes; member == item.Conversation {
			item.Steps, item.Holds = part.Steps, part.Holds
		} else {
			item.Then = append(item.Then, part)
		}
	}
}
