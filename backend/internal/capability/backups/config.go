package backups

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

const (
	// ConfigID is the id of the item that restores the configuration.
	ConfigID = "configuration"
	// maxConfigBytes bounds a file that is edited on the way in.
	maxConfigBytes = 16 << 20

	errWasUnreadable wording.Kind = "backup-was-unreadable"
)

var scheduleSwitches = []string{"autoArchive", "autoDropCache", "autoCleanSnapshots", "autoArchivePreviewOnly"}

// planConfig puts back each file that differs. It takes none away, and keeps those that it replaces in the bin.
func (r Restorer) planConfig(ctx context.Context, current *change.State, b *backup.Backup, action string) *change.Item {
	item := &change.Item{ID: ConfigID, Title: "Configuration", Action: action, Status: change.Planned}
	files := configIn(b)
	if len(files) == 0 {
		return item.Satisfy(wording.New("backup-no-config"))
	}
	var edits []config.Edit
	for _, file := range files {
		var err error
		switch {
		case !fsx.FitsHere(file.Path):
			err = wording.New("backup-unfit-name")
		case isInOwnFolder(file.Path):
			err = addOwnFile(ctx, current, item, b, file)
		default:
			var edit config.Edit
			if edit, err = editBack(ctx, current, b, file); err == nil {
				edits = append(edits, edit)
			}
		}
		if err != nil {
			item.Files = append(item.Files, &change.File{Path: current.Home.Join(file.Path), Status: change.Skipped, Why: wording.Of(err)})
			item.Why = wording.New("backup-config-partly")
		}
	}
	// A new home does not yet show which DSH will start on it.
	setup := boot.Setup{Home: current.Home, Upgraded: current.Upgraded || len(current.Conversations) == 0 && isUpgraded(b)}
	if edits = r.Mend(setup, item, edits); item.Refuse(current.GuardFinished(ConfigID)) {
		item.Files = nil
		return item
	}
	current.PlanEdits(item, edits...)
	switch {
	case len(item.Files) == 0:
		return item.Satisfy(wording.New("backup-config-same"))
	case len(change.StepOf[change.FileChanges](item)) == 0:
		return item.Skip(item.Files[0].Why)
	}
	for _, edit := range edits {
		item.Bytes += int64(len(edit.New))
	}
	change.StepOf[*change.Pack](item).Backup = b.ID
	item.Remark(wording.New("backup-config"))
	return item
}

func isUpgraded(b *backup.Backup) bool {
	for _, c := range b.Conversation {
		if name, _ := sessionlog.ParseName(path.Base(c.Log)); name.Format >= sessionlog.NewestFormat {
			return true
		}
	}
	return false
}

// addOwnFile plans a file of a skill or preset. It may be large, and no link may lead to it.
func addOwnFile(ctx context.Context, current *change.State, item *change.Item, b *backup.Backup, file backup.File) (err error) {
	step := change.FileStep{
		Path: current.Home.Join(file.Path), Root: current.Home.Dir, Mode: 0o600,
		Stream: func(out io.Writer) error { return b.Copy(context.WithoutCancel(ctx), out, file) },
	}
	if file.Executable {
		step.Mode = 0o700
	}
	if err := fsx.Confine(step.Root, step.Path); err != nil {
		return err
	}
	if step.Expect, err = fsx.Hash(step.Path); err != nil || step.Expect == file.SHA256 {
		return err
	}
	if err := b.Copy(ctx, io.Discard, file); err != nil {
		return err
	}
	item.Files, item.Bytes = append(item.Files, &change.File{Path: step.Path, Status: change.Planned, Seen: step.Expect}), item.Bytes+file.Bytes
	item.AddFiles(step)
	return nil
}

// editBack leaves Keeper's bridge, and its schedules, as they are.
func editBack(ctx context.Context, current *change.State, b *backup.Backup, file backup.File) (edit config.Edit, err error) {
	edit.Path = current.Home.Join(file.Path)
	if config.IsCredentials(fsx.Resolve(edit.Path)) {
		return edit, wording.New("path-is-link", "path", edit.Path)
	}
	if edit.Old, err = fsx.ReadFile(edit.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return edit, err
	}
	if edit.New, err = readWhole(ctx, b, file); err != nil {
		return edit, err
	}
	switch file.Path {
	case keeperSettings:
		edit.New, err = withPresentSchedules(edit)
	case layout.PatchName:
		edit.New = bridge.WithPresentBlock(current.Home, edit.New, edit.Old)
	}
	return edit, err
}

func readWhole(ctx context.Context, b *backup.Backup, file backup.File) ([]byte, error) {
	if file.Bytes > maxConfigBytes {
		return nil, wording.New("file-too-large", "path", file.Path, "limit", "16 MiB")
	}
	kept := bytes.NewBuffer([]byte{})
	err := b.Copy(ctx, kept, file)
	return kept.Bytes(), err
}

// jsonObject gives a file's text with no byte order mark, or nil if that is no JSON object.
func jsonObject(data []byte) []byte {
	if text, _ := config.Decode(data); fsx.IsJSON([]byte(text)) && gjson.Parse(text).IsObject() {
		return []byte(text)
	}
	return nil
}

// withPresentSchedules keeps a restore from switching backups off or sending them to another machine's folder, and from
// switching on what changes DSH's data unasked.
func withPresentSchedules(edit config.Edit) ([]byte, error) {
	restored, present := jsonObject(edit.New), jsonObject(edit.Old)
	switch {
	case bytes.Equal(edit.New, edit.Old):
		return edit.New, nil
	case restored == nil:
		return nil, errWasUnreadable.New("name", keeperSettings)
	}
	for _, document := range [][]byte{restored, present} {
		for key := range gjson.ParseBytes(document).ForEach {
			switch value := gjson.GetBytes(present, gjson.Escape(key.Str)); {
			case !strings.HasPrefix(key.Str, "backup") && !slices.Contains(scheduleSwitches, key.Str):
			case value.Exists():
				restored, _ = sjson.SetRawBytes(restored, gjson.Escape(key.Str), []byte(value.Raw))
			default:
				restored, _ = sjson.DeleteBytes(restored, gjson.Escape(key.Str))
			}
		}
	}
	return restored, nil
}
