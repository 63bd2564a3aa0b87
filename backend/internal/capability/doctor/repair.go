package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

// fix is the one folder that a subject has afterwards.
type fix struct {
	*subject
	// logs has one for each generation, the highest first.
	logs      []*logrepair.Report
	cwd       string
	createdAt int64
	// identity is for a log that has lost its header, and headerLost says that no other copy has one either.
	identity   logrepair.Identity
	headerLost bool
	// unmendable counts the older generations that are too damaged to come along.
	unmendable int
	// leftOut counts the lines that only a losing copy has.
	leftOut int
	// weighed are all the files that it was made from, and outside what it changes for what the log lacks.
	weighed []*logrepair.Report
	outside outsideFix
}

// planRepair fails when the conversation cannot be repaired without loss.
func (p *subject) planRepair(ctx context.Context, reports []*logrepair.Report) (*fix, error) {
	if len(reports) == 0 {
		return nil, wording.New("changed-since-preview")
	}
	holdsNothing := func(r *logrepair.Report) bool { return r.IsEmpty() || r.ID() != "" && r.ID() != p.id }
	if useful := slices.DeleteFunc(slices.Clone(reports), holdsNothing); len(useful) > 0 {
		reports = useful
	}
	slices.SortStableFunc(reports, func(a, b *logrepair.Report) int { return cmp.Or(b.Format-a.Format, p.compare(b, a)) })
	c := &fix{subject: p, weighed: reports}
	for _, report := range reports {
		switch last := len(c.logs) - 1; {
		case last < 0 && report.Fatal != nil:
			return nil, report.Fatal
		case last >= 0 && c.logs[last].Format == report.Format:
			c.leftOut += c.logs[last].Lacks(report)
		case report.Fatal == nil:
			c.logs = append(c.logs, report)
		default:
			c.unmendable++
		}
	}
	if err := c.identify(reports); err != nil {
		return nil, err
	}
	c.trace(ctx, reports)
	p.home = homeOf(c.cwd, gjson.GetBytes(c.header(c.logs[0]), "origin").Str)
	return c, nil
}

// homeOf gives the folder of the workspace that a conversation belongs in. A subagent belongs in none.
func homeOf(cwd, origin string) string {
	if origin == sessionlog.OriginSubagent {
		return ""
	}
	folder, _ := change.RealFolder(cwd)
	return cmp.Or(folder, cwd)
}

// compare prefers the copy that contains the other, then the later used, then the one that lies where DSH expects it.
func (p *subject) compare(a, b *logrepair.Report) int {
	if a.Format != b.Format {
		return 0
	}
	rank := func(r, other *logrepair.Report) []bool {
		expected := p.Home.SessionFolder(gjson.GetBytes(r.Header, "cwd").Str, p.id)
		return []bool{r.Fatal == nil, r.Lacks(other) == 0, r.LastTime > other.LastTime, filepath.Dir(r.Path) == expected, r.Header != nil}
	}
	ofA, ofB := rank(a, b), rank(b, a)
	for i := range ofA {
		if ofA[i] != ofB[i] {
			return map[bool]int{true: 1, false: -1}[ofA[i]]
		}
	}
	return 0
}

// identify takes the folder and time from a header, else from the cache, else from what has the same project key.
func (c *fix) identify(reports []*logrepair.Report) error {
	if at := slices.IndexFunc(reports, func(r *logrepair.Report) bool { return r.Header != nil }); at >= 0 {
		c.cwd, c.createdAt = gjson.GetBytes(reports[at].Header, "cwd").Str, gjson.GetBytes(reports[at].Header, "createdAt").Int()
		return nil
	}
	lost := wording.New("repair-no-cwd", "path", c.logs[0].Path)
	if len(c.known) == 0 {
		return lost
	}
	if records := c.Records[c.id]; len(records) > 0 && records[0].Cwd != "" {
		c.cwd, c.createdAt = records[0].Cwd, records[0].CreatedAt
		return nil
	}
	folders := []string{""}
	if listing := c.Registry.Listing(c.id); listing != nil {
		folders = append(folders, listing.Path)
	}
	for _, workspace := range c.Registry.Workspaces {
		folders = append(folders, workspace.Path)
	}
	for _, other := range c.Conversations {
		folders = append(folders, other.Header.Cwd)
	}
	project := filepath.Base(filepath.Dir(filepath.Dir(c.logs[0].Path)))
	at := slices.IndexFunc(folders, func(folder string) bool { return layout.ProjectKey(folder) == project })
	if at < 0 {
		return lost
	}
	c.cwd = folders[at]
	return nil
}

// trace works out the rest of a lost header, from another copy's or else from the logs of the same folder.
func (c *fix) trace(ctx context.Context, reports []*logrepair.Report) {
	c.identity = logrepair.Identity{ID: c.id, Cwd: c.cwd, CreatedAt: c.createdAt}
	lost := slices.IndexFunc(c.logs, func(r *logrepair.Report) bool { return r.Header == nil })
	if lost < 0 {
		return
	}
	if at := slices.IndexFunc(reports, func(r *logrepair.Report) bool { return r.Header != nil }); at >= 0 {
		kept := gjson.ParseBytes(reports[at].Header)
		c.identity = c.logs[lost].Trace(ctx, c.identity, nil)
		c.identity.Parent, c.identity.Preset = kept.Get("parentSession").Str, kept.Get("agentPreset").Str
		c.identity.Depth, c.identity.SeedLength = int(kept.Get("delegationDepth").Int()), cmp.Or(int(kept.Get("seedLength").Int()), c.identity.SeedLength)
		return
	}
	var others []string
	for _, other := range c.Conversations {
		if other.Header.ID != "" && other.Header.Cwd == c.cwd && other.Header.CreatedAt <= c.logs[lost].LastTime {
			others = append(others, other.Log)
		}
	}
	c.identity, c.headerLost = c.logs[lost].Trace(ctx, c.identity, others), true
}

func (c *fix) header(log *logrepair.Report) []byte {
	header := log.Header
	if header == nil {
		header = log.RebuildHeader(c.identity)
	}
	if gjson.GetBytes(header, "cwd").Str != c.cwd {
		header, _ = sjson.SetBytes(header, "cwd", c.cwd)
	}
	// Its parent's id stays, as a fork's does.
	if c.outside.standAlone {
		header, _ = sjson.DeleteBytes(header, "origin")
		header, _ = sjson.SetBytes(header, "delegationDepth", 0)
	}
	return header
}

func (c *fix) describe(d *Diagnosis) {
	top := c.logs[0]
	if len(c.known) == 0 || d.Title == "" {
		d.Title = cmp.Or(top.Title, d.Title)
	}
	if top.Header == nil {
		d.Repairs = append(d.Repairs, wording.New("repair-header", "path", c.cwd))
	}
	if top.Misframed != nil && len(d.Causes) == 0 {
		d.addVisible(top.Misframed, false)
	}
	d.add(top.Faults...)
	if c.leftOut > 0 {
		d.lose(wording.New("repair-loses-copy", "count", strconv.Itoa(c.leftOut)))
	}
	for _, loss := range top.Reasons() {
		d.lose(loss)
	}
	if c.unmendable > 0 {
		d.lose(wording.New("repair-loses-generation", "count", strconv.Itoa(c.unmendable)))
	}
	if c.headerLost && c.identity.Preset == "" {
		d.lose(wording.New("repair-loses-preset"))
	}
	if c.headerLost && top.Subagent && c.identity.Parent == "" {
		d.lose(wording.New("repair-loses-parent"))
	}
}
