package health

import (
	"context"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

func ungrouped(ctx context.Context, current *change.State) []catalog.Finding {
	// Until the registry is initialized, DSH is about to group them all by itself.
	if !current.Registry.Initialized {
		return nil
	}
	var findings []catalog.Finding
	for _, c := range current.Conversations {
		if c.InSidebar && !c.Archived && c.Workspace == nil && !current.Unfinished[c.ID] {
			finding := catalog.About(Ungrouped, c)
			advice, why := advise(ctx, current, c)
			finding.Advice = advice
			findings = append(findings, finding.Because(cause(current, c).Because(why)))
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
		return catalog.Manual, c.Problem.Why
	}
	if c.Running {
		return catalog.Manual, change.Busy(c)
	}
	empty := false
	if c.LastPromptAt == 0 {
		summary, err := current.Summary(ctx, c)
		if err != nil {
			return catalog.Manual, err
		}
		// A conversation that was just opened is about to get its message.
		empty = summary.IsEmpty() && !current.MayBeResident(c.Dir, c.Stamp.Time().UnixMilli())
	}
	switch {
	case empty && !c.Pinned && c.Labels.IsEmpty() && current.GuardDelete(c) == nil:
		return change.Delete, wording.New("advice-no-message")
	case c.RealCwd != "" && current.Registry.ByPath(c.RealCwd) != nil:
		return attach, nil
	case c.RealCwd != "" && current.Registry.ByPath(c.Header.Cwd) != nil:
		return catalog.Manual, nil
	case c.Pinned || c.Favorite:
		return catalog.Manual, wording.New("advice-marked")
	case c.ActiveAt == 0 && c.Title == "":
		return catalog.Manual, wording.New("advice-unclear")
	}
	return change.Archive, nil
}
