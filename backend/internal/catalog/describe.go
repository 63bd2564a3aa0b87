package catalog

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// The cache records only the prompts that were typed in DSH's own box. Reading every last turn for other input would make
// a list many times slower. So once a log is older than exactFor, input within margin of the cached prompt is not looked for.
const (
	exactFor = 24 * time.Hour
	margin   = time.Hour
)

// describe takes titles and times from the cache, and from the log wherever the cache lacks them or may be behind.
func (v *View) describe(ctx context.Context, progress func(done, total int)) error {
	var doubted, unread []*Conversation
	for _, c := range v.Conversations {
		c.InSidebar = c.Header.Cwd != "" && !c.IsSubagent()
		c.Doing, _ = v.Host.Resident(c.ID)
		c.Running = len(c.Doing) > 0
		record := v.record(c.Folder)
		if record != nil {
			c.Title = record.Title
		} else if c.Problem != nil {
			c.Title = v.titleOfDamaged(c)
		}
		cached := record != nil && record.Current(c.Header)
		if cached {
			c.Blank, c.LastPromptAt, c.ActiveAt = record.Blank, record.LastPromptAt, record.LastPromptAt
		}
		trusted := cached && c.Stamp.Modified <= record.Stamp.Modified && (c.Title != "" || c.Blank)
		switch _, current := v.summaries.remembered(c.Folder); {
		case current:
			v.readLog(ctx, c)
		case c.Log == "" || c.TooNew():
			c.InSidebar = c.InSidebar && !c.Blank
		case !trusted || v.mayBeRunning(c):
			unread = append(unread, c)
		// The time of the single file is that of any record's last change, and says nothing about this one's.
		case record.Shared || c.Stamp.Time().UnixMilli() > c.accountedUntil():
			doubted = append(doubted, c)
		default:
			c.InSidebar = c.InSidebar && !c.Blank
		}
	}
	known := make([]bool, len(doubted))
	if err := fsx.OnAllCores(ctx, len(doubted), func(i int) { known[i] = v.readEnding(doubted[i]) }); err != nil {
		return err
	}
	for i, c := range doubted {
		if !known[i] {
			unread = append(unread, c)
		}
	}
	if len(unread) == 0 {
		return ctx.Err()
	}
	// The cores report in any order, and a cancelled reading stops short, so only this says that it is over.
	defer progress(len(unread), len(unread))
	var done atomic.Int64
	return fsx.OnAllCores(ctx, len(unread), func(i int) {
		v.readLog(ctx, unread[i])
		progress(int(done.Add(1)), len(unread))
	})
}

func (v *View) mayBeRunning(c *Conversation) bool {
	return v.MayBeResident(c.Dir, c.Stamp.Time().UnixMilli())
}

// accountedUntil is the time up to which a list takes the cache's word for a conversation's activity.
func (c *Conversation) accountedUntil() int64 {
	since := c.LastPromptAt
	if c.Blank || c.IsSubagent() {
		since = max(since, c.Header.CreatedAt)
	}
	if since == 0 || time.Since(c.Stamp.Time()) < exactFor {
		return since
	}
	return since + margin.Milliseconds()
}

// readEnding adds what the cache has missed, if the log's last frames are enough to tell.
func (v *View) readEnding(c *Conversation) bool {
	ending := v.summaries.ending(c.Folder, v.record(c.Folder).Seq, c.accountedUntil())
	if ending != nil {
		c.Title, c.Blank = cmp.Or(ending.Title, c.Title), c.Blank && !ending.Started
		c.LastPromptAt = cmp.Or(ending.LastPromptAt, c.LastPromptAt)
		c.ActiveAt, c.InSidebar = max(c.LastPromptAt, ending.ActiveAt), c.InSidebar && !c.Blank
	}
	return ending != nil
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
	c.ActiveAt = max(c.LastPromptAt, summary.ActiveAt)
	c.Running = c.Running || v.Host.Bridge == nil && summary.TurnOpen && v.mayBeRunning(c)
}
