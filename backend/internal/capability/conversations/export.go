package conversations

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/internal/wording"
)

// ExportList writes these conversations to a new file of tab-separated text, and gives its path.
func (s *Service) ExportList(ctx context.Context, ids []string, language string) (string, error) {
	rows, err := s.List(ctx, Filter{All: true, IDs: append([]string{}, ids...)})
	if err != nil {
		return "", err
	}
	var path string
	err = s.Locked(ctx, func() error {
		name := "conversations-" + time.Now().Format("2006-01-02-150405")
		path = s.Layout().Keeper("exports", name+".txt")
		for n := 2; fsx.Exists(path); n++ {
			path = s.Layout().Keeper("exports", fmt.Sprintf("%s-%d.txt", name, n))
		}
		return s.Layout().Writer.WriteStream(path, func(out io.Writer) error { return WriteTSV(out, rows, language) })
	})
	return path, err
}

// WriteTSV writes name, id, workspace, idle time, last activity, tags and note, as Excel reads them.
func WriteTSV(out io.Writer, rows []Conversation, language string) error {
	say := func(code string, values ...string) string { return wording.New(code, values...).In(language) }
	lines := [][]string{{
		say("export-name"), say("export-id"), say("export-workspace"), say("export-idle"), say("export-activity"), say("label-tags"), say("label-note"),
	}}
	for _, row := range rows {
		idle, activity := "", ""
		if row.IdleSince != nil {
			hours := max(0, int(time.Since(time.UnixMilli(*row.IdleSince)).Hours()))
			idle = say("export-days-hours", "days", strconv.Itoa(hours/24), "hours", strconv.Itoa(hours%24))
		}
		if row.LastActivityAt != nil {
			activity = time.UnixMilli(*row.LastActivityAt).Format(time.DateTime)
		}
		lines = append(lines, []string{
			sheet.Cell(row.Title), sheet.Cell(&row.ID), sheet.Cell(row.WorkspaceLabel()), idle, activity,
			sheet.Cell(new(strings.Join(row.Tags, ", "))), sheet.Cell(row.Note),
		})
	}
	return sheet.Write(out, '\t', lines)
}

// WorkspaceLabel is the workspace's title, or else the name of the conversation's folder on whichever system.
func (c Conversation) WorkspaceLabel() *string {
	if c.Workspace != nil || c.Cwd == nil {
		return c.Workspace
	}
	folder := strings.TrimRight(*c.Cwd, `/\`)
	return jsonx.OrNull(folder[strings.LastIndexAny(folder, `/\`)+1:])
}
