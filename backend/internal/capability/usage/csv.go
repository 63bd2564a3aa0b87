package usage

import (
	"cmp"
	"io"
	"strconv"

	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/internal/wording"
)

// WriteCSV writes the groups, as Excel reads them.
func (u Report) WriteCSV(out io.Writer, language string) error {
	say := func(code string) string { return wording.New(code).In(language) }
	captions := map[string][]string{
		ByDay: {"usage-day"}, ByMonth: {"usage-month"}, ByModel: {"usage-model"},
		ByWorkspace: {"usage-workspace", "usage-folder"}, ByConversation: {"usage-conversation", "export-id"},
	}[u.By]
	lines := [][]string{jsonx.List(append(captions,
		"usage-input", "usage-output", "usage-cache-read", "usage-cache-write", "usage-hit-rate", "usage-cost", "usage-currency", "usage-cost-note"), say)}
	for _, group := range u.Groups {
		var line []string
		switch u.By {
		case ByDay, ByMonth:
			line = []string{*group.Key}
		case ByModel:
			line = []string{cmp.Or(sheet.Cell(group.Key), say("usage-unknown-model"))}
		case ByWorkspace:
			line = []string{cmp.Or(sheet.Cell(group.Key), say("usage-ungrouped")), sheet.Cell(group.Path)}
		default:
			if line = []string{sheet.Cell(group.Title), sheet.Cell(group.Key)}; group.Deleted {
				line[0] = say("usage-deleted")
			}
		}
		note := ""
		if group.Unpriced {
			note = say("usage-unpriced")
		}
		if group.Unpriced && group.Cost != nil {
			note = say("usage-partly-priced")
		}
		lines = append(lines, append(line,
			whole(group.Input), whole(group.Output), whole(group.CacheRead), whole(group.CacheWrite),
			decimal(group.CacheHitRate, 4), decimal(group.Cost, -1), sheet.Cell(&u.Currency), note))
	}
	return sheet.Write(out, ',', lines)
}

// WriteDiskCSV writes the disk use, as Excel reads it.
func (u Report) WriteDiskCSV(out io.Writer, language string) error {
	say := func(code string) string { return wording.New(code).In(language) }
	lines := [][]string{jsonx.List([]string{"usage-workspace", "usage-folder", "usage-conversations", "usage-bytes"}, say)}
	for _, use := range u.Disk {
		lines = append(lines, []string{
			cmp.Or(sheet.Cell(use.Key), say("usage-ungrouped")), sheet.Cell(use.Path), strconv.Itoa(use.Conversations), whole(use.Bytes),
		})
	}
	return sheet.Write(out, ',', lines)
}

func whole(number int64) string { return strconv.FormatInt(number, 10) }

func decimal(number *float64, places int) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(*number, 'f', places, 64)
}
