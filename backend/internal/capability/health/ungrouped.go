package health

import (
	"context"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

func ungrouped(ctx context.Context, current *change.State) []Finding {
	// Until the registry is initialized, DSH is about to group them all by itself.
	if !current.Registry.Initialized {
		return nil
	}
	var findings []Finding
	for _, c := range current.Conversations {
		if c.InSidebar && !c.Archived && c.Workspace == nil && !current.Unfinished[c.ID] {
			finding := About(Ungrouped, c)
			advice, why := advise(ctx, current, c)
			finding.Advice, finding.Why = advice, cause(current, c).Because(why)
			findings = append(findings, finding)
		}
	}
	return findings
}

func cause(current *change.State, c *catalog.Conversation) *wording.Reason {
	if c.RealCwd == "" {
		return wording.New("ungrouped-folder-gone", "path", c.Header.Cwd)
	}
	if workspace := current.Registry.ByPath(c.RealCwd); workspace != nil {
		return wording.New("ungrouped-not-attached", "workspace", workspace.Title)
	}
	if workspace := current.Registry.ByPath(c.Header.Cwd); workspace != nil {
		return folderLinked(workspace, c.RealCwd)
	}
	return wording.New("ungrouped-no-workspace", "path", c.Header.Cwd)
}

// advise gives the advice, and a reason where the cause alone does not explain it.
func advise(ctx context.Context, current *change.State, c *catalog.Conversation) (advice string, why error) {
	if c.Problem != nil {
		return Manual, c.Problem.Why
	}
	if c.Running {
		return Manual, change.Busy(c)
	}
	empty := false
	if c.LastPromptAt == 0 {
		summary, err := current.Summary(ctx, c)
		if err != nil {
			return Manual, err
		}
		// A conversation that was just opened is about to get its message.
		empty = summary.IsEmpty() && !current.MayBeResident(c.Dir, c.Stamp.Time().UnixMilli())
	}
	switch {
	case empty && !c.Pinned && current.GuardDelete(c) == nil:
		return change.Delete, wording.New("advice-no-message")
	case c.RealCwd != "" && current.Registry.ByPath(c.RealCwd) != nil:
		return attach, nil
	case c.RealCwd != "" && current.Registry.ByPath(c.Header.Cwd) != nil:
		return Manual, nil
	case c.Pinned || c.Favorite:
		return Manual, wording.New("advice-marked")
	case c.ActiveAt == 0 && c.Title == "":
		return Manual, wording.New("advice-unclear")
	}
	return change.Archive, nil
}
