package keeper

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/wording"
)

// WriteCSV writes the groups, as Excel reads them.
func (u Usage) WriteCSV(out io.Writer, language string) error {
	say := func(code string) string { return wording.New(code).In(language) }
	captions := map[string][]string{
		usage.ByDay: {"usage-day"}, usage.ByModel: {"usage-model"},
		usage.ByWorkspace: {"usage-workspace", "usage-folder"}, usage.ByConversation: {"usage-conversation", "export-id"},
	}[u.By]
	lines := [][]string{each(append(captions,
		"usage-input", "usage-output", "usage-cache-read", "usage-cache-write", "usage-hit-rate", "usage-cost", "usage-currency", "usage-cost-note"), say)}
	for _, group := range u.Groups {
		var line []string
		switch u.By {
		case usage.ByDay:
			line = []string{*group.Key}
		case usage.ByModel:
			line = []string{cmp.Or(cell(group.Key), say("usage-unknown-model"))}
		case usage.ByWorkspace:
			line = []string{cmp.Or(cell(group.Key), say("usage-ungrouped")), cell(group.Path)}
		default:
			if line = []string{cell(group.Title), cell(group.Key)}; group.Deleted {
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
			decimal(group.CacheHitRate, 4), decimal(group.Cost, -1), cell(&u.Currency), note))
	}
	return writeCSV(out, lines)
}

// WriteDiskCSV writes the disk use, as Excel reads it.
func (u Usage) WriteDiskCSV(out io.Writer, language string) error {
	say := func(code string) string { return wording.New(code).In(language) }
	lines := [][]string{each([]string{"usage-workspace", "usage-folder", "usage-conversations", "usage-bytes"}, say)}
	for _, use := range u.Disk {
		lines = append(lines, []string{
			cmp.Or(cell(use.Key), say("usage-ungrouped")), cell(use.Path), strconv.Itoa(use.Conversations), whole(use.Bytes),
		})
	}
	return writeCSV(out, lines)
}

func writeCSV(out io.Writer, lines [][]string) error { return writeSheet(out, ',', lines) }

// writeSheet starts with a byte order mark, without which Excel reads Chinese in the system's code page.
func writeSheet(out io.Writer, separator rune, lines [][]string) error {
	if _, err := io.WriteString(out, "\uFEFF"); err != nil {
		return err
	}
	writer := csv.NewWriter(out)
	writer.Comma, writer.UseCRLF = separator, true
	return writer.WriteAll(lines)
}

func whole(number int64) string { return strconv.FormatInt(number, 10) }

func decimal(number *float64, places int) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(*number, 'f', places, 64)
}
