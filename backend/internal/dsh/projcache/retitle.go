package projcache

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// Titled is a log with its last title, and with what else DSH compares before it takes a record for that log's.
type Titled struct {
	Title     event.Title
	CreatedAt int64
	Cwd       string
	IsSeeded  bool
}

// Retitle puts these ids' titles in their records, because DSH's list reads no log. One with no record that DSH would use
// gets one that has just its title. DSH must be stopped.
func Retitle(home layout.Home, titles map[string]Titled) error {
	if err := editRecords(home, titles, withTitle); err != nil || len(titles) == 0 {
		return err
	}
	ids := map[string]bool{}
	for id := range titles {
		ids[id] = true
	}
	copies, err := CopyOut(home, ids)
	if err != nil {
		return err
	}
	var replacing []Copy
	for id, titled := range titles {
		alone, ok := titled.alone(id).Adopt(home, titled.Cwd)
		if ok && !slices.ContainsFunc(copies[id], func(old Copy) bool { return old.File == alone.File && titled.owns(old) }) {
			replacing = append(replacing, alone)
		}
	}
	return Edit(home, replacing, replacing)
}

// owns says that DSH takes a record for this log's. A later DSH's record is left to that DSH.
func (t Titled) owns(old Copy) bool {
	record := gjson.ParseBytes(old.Data)
	if old.File != "" {
		if version := record.Get("version").Int(); version < oldestVersion || version > newestVersion {
			return version > newestVersion
		}
		record = record.Get("record")
	}
	var found Record
	found.takeIdentity(record.Get("identity"))
	return fsx.IsJSON(old.Data) && record.Get("rows").IsObject() && found.CreatedAt == t.CreatedAt && found.Cwd == t.Cwd && found.isSeeded == t.IsSeeded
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
	// Neither fails on an object.
	text, _ = sjson.SetBytes(text, record+"rows.title", title)
	// DSH 0.1 did not record this, and without it DSH 0.2 shows no title for a fork.
	if identity := gjson.GetBytes(text, record+"identity"); titled.IsSeeded && identity.IsObject() && !identity.Get("isSeeded").Exists() {
		text, _ = sjson.SetBytes(text, record+"identity.isSeeded", true)
	}
	return text
}

func (t Titled) row() *row[*string] {
	return &row[*string]{Ver: 1, Seq: uint32(t.Title.Seq), Val: &t.Title.Text}
}

// alone names no format, so that DSH 0.2 takes nothing from it but the title.
func (t Titled) alone(id string) Copy {
	var record listing
	if record.Identity.CreatedAt, record.Rows.Title = uint64(t.CreatedAt), t.row(); t.IsSeeded {
		record.Identity.IsSeeded = new(true)
	}
	data, _ := json.Marshal(record)
	return Copy{ID: id, Data: data}
}
