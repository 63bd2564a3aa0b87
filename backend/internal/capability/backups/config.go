package backups

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

const (
	// ConfigID is the id of the item that restores the configuration.
	ConfigID = "configuration"
	// maxConfigBytes bounds a file that is edited on the way in.
	maxConfigBytes = 16 << 20
)

// planConfig puts back each file that differs. It takes none away, and keeps those that it replaces in the bin.
func planConfig(ctx context.Context, current *change.State, b *backup.Backup, action string) *change.Item {
	item := &change.Item{ID: ConfigID, Title: "Configuration", Action: action, Status: change.Planned}
	files := configIn(b)
	if len(files) == 0 {
		return item.Satisfy(wording.New("backup-no-config"))
	}
	var steps change.FileChanges
	for _, file := range files {
		step, differs, err := configStep(ctx, current, b, file)
		line := &change.File{Path: step.Path, Status: change.Planned, Seen: step.Expect}
		switch {
		case err != nil:
			line.Status, line.Why = change.Skipped, wording.Of(err)
			item.Files, item.Why = append(item.Files, line), wording.New("backup-config-partly")
		case differs:
			item.Files, item.Bytes, steps = append(item.Files, line), item.Bytes+file.Bytes, append(steps, step)
		}
	}
	switch {
	case len(item.Files) == 0:
		return item.Satisfy(wording.New("backup-config-same"))
	case len(steps) == 0:
		return item.Skip(item.Files[0].Why)
	}
	item.Remark(wording.New("backup-config"))
	item.Refuse(current.GuardFinished(ConfigID))
	pack := &change.Pack{Kind: bin.Repair, Backup: b.ID, ID: ConfigID, Title: item.Title, DeletedAt: current.Now.UnixMilli()}
	item.Set(pack, steps, change.Dispose(change.ToBin))
	return item
}

func configStep(ctx context.Context, current *change.State, b *backup.Backup, file backup.File) (step change.FileStep, differs bool, err error) {
	step = change.FileStep{Path: current.Home.Join(file.Path), Root: string(current.Home), Mode: 0o600}
	if !fsx.FitsHere(file.Path) {
		return step, false, wording.New("backup-unfit-name")
	}
	if file.Executable {
		step.Mode = 0o700
	}
	// People keep such files in a repository of their own, and link to them. A link to credentials is none of these.
	if target := fsx.Resolve(step.Path); fsx.IsLink(step.Path) && !isInOwnFolder(file.Path) && !config.IsCredentials(target) {
		step.Path, step.Root = target, filepath.Dir(target)
	}
	if err := fsx.Confine(step.Root, step.Path); err != nil {
		return step, false, err
	}
	if step.Expect, err = fsx.Hash(step.Path); err != nil || step.Expect == file.SHA256 {
		return step, false, err
	}
	if file.Path != keeperSettings && !config.IsReadAtStart(file.Path) {
		step.Stream = func(out io.Writer) error { return b.Copy(context.WithoutCancel(ctx), out, file) }
		return step, true, b.Copy(ctx, io.Discard, file)
	}
	if file.Bytes > maxConfigBytes {
		return step, false, wording.New("file-too-large", "path", step.Path, "limit", "16 MiB")
	}
	var kept bytes.Buffer
	if err := b.Copy(ctx, &kept, file); err != nil {
		return step, false, err
	}
	text := kept.Bytes()
	if file.Path == keeperSettings {
		text = withPresentBackups(text, step.Path)
	}
	step.Content = func() ([]byte, error) { return text, nil }
	return step, step.Expect != fmt.Sprintf("%x", sha256.Sum256(text)), nil
}

// withPresentBackups keeps a restore from switching backups off, or sending them to another machine's folder.
func withPresentBackups(restored []byte, path string) []byte {
	present, _ := fsx.ReadText(path)
	if !fsx.IsJSON(restored) || fsx.IsTooDeep(present) {
		return restored
	}
	for _, document := range [][]byte{restored, present} {
		for key := range gjson.ParseBytes(document).ForEach {
			switch value := gjson.GetBytes(present, gjson.Escape(key.Str)); {
			case !strings.HasPrefix(key.Str, "backup"):
			case value.Exists():
				restored, _ = sjson.SetRawBytes(restored, gjson.Escape(key.Str), []byte(value.Raw))
			default:
				restored, _ = sjson.DeleteBytes(restored, gjson.Escape(key.Str))
			}
		}
	}
	return restored
}
