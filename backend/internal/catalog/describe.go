package catalog

import (
	"cmp"
	"context"
	"sync/atomic"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// describe takes titles and times from the cache, and from the log wherever the cache lacks them or may be behind.
func (v *View) describe(ctx context.Context, progress func(done, total int)) error {
	var unread []*Conversation
	for _, c := range v.Conversations {
		c.InSidebar = c.Header.Cwd != "" && !c.IsSubagent()
		c.Doing, _ = v.Host.Resident(c.ID)
		c.Running = len(c.Doing) > 0
		record := v.record(c.Folder)
		if record != nil {
			c.Title = record.Title
		}
		cached := record != nil && record.Current(c.Header)
		if cached {
			c.Blank, c.LastPromptAt = record.Blank, record.LastPromptAt
		}
		trusted := cached && c.Stamp.Modified <= record.Stamp.Modified && (c.Title != "" || c.Blank)
		if _, current := v.summaries.remembered(c.Folder); current {
			v.readLog(ctx, c)
		} else if c.Log == "" || c.TooNew() || trusted && !v.mayBeRunning(c) {
			c.InSidebar = c.InSidebar && !c.Blank
		} else {
			unread = append(unread, c)
		}
	}
	var done atomic.Int64
	return fsx.OnAllCores(ctx, len(unread), func(i int) {
		v.readLog(ctx, unread[i])
		progress(int(done.Add(1)), len(unread))
	})
}

func (v *View) mayBeRunning(c *Conversation) bool {
	return v.MayBeResident(c.Dir, c.Stamp.Time().UnixMilli())
}

func (v *View) readLog(ctx context.Context, c *Conversation) {
	summary, err := v.summaries.of(ctx, c.Folder, true)
	if err != nil && c.Problem == nil {
		c.Problem = &sessionlog.Fault{Why: wording.Of(err)}
	}
	if c.Problem != nil {
		// The cache may know of what lies behind the damage.
		c.Title, c.LastPromptAt = cmp.Or(c.Title, summary.Title), max(c.LastPromptAt, summary.LastPromptAt)
		c.Blank = false
	} else {
		c.InSidebar = c.InSidebar && (!c.Blank || summary.Started)
		c.Title, c.LastPromptAt, c.Blank = cmp.Or(summary.Title, c.Title), summary.LastPromptAt, !summary.Started
	}
	c.Running = c.Running || v.Host.Bridge == nil && summary.TurnOpen && v.mayBeRunning(c)
}
