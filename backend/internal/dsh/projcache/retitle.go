package projcache

import (
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// Titled is a log with its last title.
type Titled struct {
	Header sessionlog.Header
	Title  event.Title
}

// Retitle puts these ids' titles in their records, because DSH's list reads no log. One with no record gets one that
// has just its title. DSH must be stopped.
func Retitle(home layout.Home, titles map[string]Titled) error {
	edited, err := editRecords(home, titles, withTitle)
	if err != nil {
		return err
	}
	var missing []Copy
	for id, titled := range titles {
		// Edit passes over a record's own file that is there, but would write the whole single file again.
		if record, ok := titled.alone(id).Adopt(home, titled.Header.Cwd); ok && (record.File != "" || !edited[id]) {
			missing = append(missing, record)
		}
	}
	return Edit(home, nil, missing)
}

// withTitle leaves a row of a shape that Keeper does not know. DSH brings that up to date when it opens the log.
func withTitle(text []byte, record string, titled Titled) []byte {
	old := gjson.GetBytes(text, record+"rows.title")
	if kind := old.Get("val").Type; !gjson.GetBytes(text, record+"rows").IsObject() || kind != gjson.String && kind != gjson.Null {
		return text
	}
	title := titled.row()
	if old.Get("ver").Exists() {
		title.Ver = uint32(old.Get("ver").Uint())
	}
	// It does not fail on an object.
	text, _ = sjson.SetBytes(text, record+"rows.title", title)
	return text
}

func (t Titled) row() *row[*string] {
	return &row[*string]{Ver: 1, Seq: uint32(t.Title.Seq), Val: &t.Title.Text}
}

// alone names no format, so that DSH 0.2 takes nothing from it but the title.
func (t Titled) alone(id string) Copy {
	var record listing
	if record.Identity.CreatedAt, record.Rows.Title = uint64(t.Header.CreatedAt), t.row(); t.Header.IsSeeded {
		record.Identity.IsSeeded = new(true)
	}
	data, _ := json.Marshal(record)
	return Copy{ID: id, Data: data}
}
