package restore

import (
	"path/filepath"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// planFiles brings back each project file whose place is as the change left it. The others' copies stay in the bin.
func (p planner) planFiles(item *change.Item, entry *bin.Entry) {
	isImplied := impliedFolders(entry)
	for _, file := range entry.ProjectFiles {
		var was string
		implied := isImplied(file)
		if root := p.successorOf(file.Root, entry); root != "" {
			was, file.Root, file.Path = file.Path, root, p.relinks.Locate(file.Path, entry.DeletedAt)
		}
		step, err := p.fileStep(entry, file)
		step.Was = was
		line := &change.File{Path: file.Path, Status: change.Planned, Seen: step.Expect}
		if !implied || err != nil {
			item.Files = append(item.Files, line)
		}
		if err != nil {
			line.Status, line.Why = change.Skipped, wording.Of(err)
			item.Why = wording.New("restore-files-kept")
			continue
		}
		p.claimed[file.Path] = true
		item.AddFiles(step)
	}
}

// impliedFolders tells the folders that only came or went with the files in them. No dialog lists or counts those.
func impliedFolders(entry *bin.Entry) func(bin.ProjectFile) bool {
	holders := map[string]bool{}
	for _, file := range entry.ProjectFiles {
		holders[filepath.Dir(file.Path)] = true
	}
	return func(file bin.ProjectFile) bool {
		return holders[file.Path] && (file.Was == bin.WasFolder || file.Was == bin.WasNothing) && (file.Left == "" || file.Left == change.SeenFolder)
	}
}

func (p planner) fileStep(entry *bin.Entry, file bin.ProjectFile) (change.FileStep, error) {
	if !filepath.IsAbs(file.Root) || !fsx.Exists(file.Root) {
		return change.FileStep{}, wording.New("file-missing", "path", file.Root)
	}
	step, kept, err := change.StepBack(entry, file)
	if err != nil {
		return step, err
	}
	now := step.Expect
	// Only the undoing of a rollback or repair replaces a file, because only that keeps what it replaces.
	asLeft := now == "" || now == file.Left && (entry.Kind == bin.Rollback || entry.Kind == bin.Repair)
	if p.claimed[file.Path] || now != kept && !asLeft {
		return change.FileStep{}, wording.New("restore-file-taken", "path", file.Path)
	}
	return step, nil
}

// planFilesAlone is for an entry with no conversation in it.
func (p planner) planFilesAlone(item *change.Item, entry *bin.Entry) {
	if c := p.Find(entry.ID); c != nil {
		if item.Holds = p.HoldsOfKin(c); c.Running {
			item.Skip(change.Busy(c))
			return
		}
	}
	p.planFiles(item, entry)
	item.Set(change.TrimEntry(item.Entry))
	item.AnyState, item.Entry = true, ""
	if len(change.StepOf[change.FileChanges](item)) == 0 {
		item.Skip(item.Why)
	}
	if entry.Kind == bin.Rollback {
		item.Set(change.Dispose(change.ToBin), &change.Pack{
			Kind: bin.Rollback, ID: entry.ID, Title: entry.Title, Cwd: entry.Cwd, Workspace: entry.Workspace, DeletedAt: p.Now.UnixMilli(),
		})
	}
}
