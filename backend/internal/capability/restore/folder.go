package restore

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// folders lets a plan treat the entries that lie anywhere as if they were in the bin. Once it is confirmed they are
// copied there, so the rest is an ordinary restore, and the folders themselves are never written to.
type folders struct {
	// State has them in its Bin.
	*change.State
	// ids are the request's, with each folder's path replaced by its entry's id.
	ids     []string
	refused []*change.Item
	entries []*bin.Entry
	// byID has what is known of each folder, by its entry's id.
	byID map[string]*folder
}

type folder struct {
	path string
	// name is that of the copy in the bin, and empty if the bin has the entry already.
	name    string
	leftOut []*change.File
}

func openFolders(ctx context.Context, current *change.State, ids []string) (*folders, error) {
	own, err := current.Bin()
	all := &folders{State: new(*current), entries: slices.Clone(own), byID: map[string]*folder{}}
	all.Bin = func() ([]*bin.Entry, error) { return all.entries, nil }
	for _, id := range ids {
		if filepath.IsAbs(id) {
			entry, err := all.open(ctx, id)
			if err != nil {
				all.refused = append(all.refused, (&change.Item{ID: id, Action: change.Restore}).Skip(err))
				continue
			}
			id = entry.Entry
		}
		if !slices.Contains(all.ids, id) {
			all.ids = append(all.ids, id)
		}
	}
	return all, err
}

func (f *folders) open(ctx context.Context, path string) (*bin.Entry, error) {
	entry, err := bin.OpenAnywhere(path)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(f.entries, func(own *bin.Entry) bool { return layout.SameFolder(own.Dir, entry.Dir) }); at >= 0 {
		return f.entries[at], nil
	}
	switch {
	case entry.Files == nil:
		return nil, wording.New("entry-unsealed", "path", entry.Dir, "bin", bin.Folder(f.Home))
	case entry.Kind == bin.Repair:
		return nil, wording.New("entry-repair-outside", "bin", bin.Folder(f.Home))
	}
	// The shape comes first: it rules out the files that cannot be read safely.
	if err := entry.VerifyShape(); err != nil {
		return nil, err
	}
	if err := guardClaims(entry); err != nil {
		return nil, err
	}
	found := &folder{path: entry.Dir}
	same := f.sameAs(ctx, entry)
	if same == nil {
		found.leftOut = f.leaveOutForeignFiles(entry)
		same = f.sameAs(ctx, entry)
	}
	if same != nil {
		entry = same
	} else {
		found.name = entry.NameBeside(f.Home, f.entries)
		f.entries = append(f.entries, entry)
	}
	f.byID[entry.Entry] = cmp.Or(f.byID[entry.Entry], found)
	return entry, nil
}

// sameAs finds a sound entry with the same content, such as the copy that an interrupted or cancelled restore left.
func (f *folders) sameAs(ctx context.Context, entry *bin.Entry) *bin.Entry {
	for _, other := range f.entries {
		if other.DeletedAt == entry.DeletedAt && other.Digest() == entry.Digest() && other.Verify(ctx) == nil {
			return other
		}
	}
	return nil
}

// guardClaims refuses a manifest that reaches for more than what the entry holds.
func guardClaims(entry *bin.Entry) error {
	unsound := func(name string) error { return wording.New("entry-unsound", "name", name) }
	held := map[string]bool{}
	for _, part := range entry.Parts {
		// Backslashes and dots would give a path a second meaning, and a hidden folder in sessions/ is DSH's own.
		misplaced := path.Clean(part.Origin) != part.Origin || strings.Contains(part.Origin, `\`) || strings.HasPrefix(part.Origin, "sessions/.")
		if misplaced || entry.Kind == bin.Conversation && part.ID != layout.DecodeSegment(path.Base(part.Origin)) {
			return unsound(part.Origin)
		}
		if entry.Kind == bin.Cleanup && plantsLog(entry, part) {
			return unsound(part.Origin)
		}
		// Attachments are shared, so other content under a hash would show up in other conversations.
		if entry.Kind == bin.Attachments && entry.Files[part.Name].SHA256 != layout.AttachmentDigest(part.Origin) {
			return unsound(part.Origin)
		}
		held[part.ID] = true
	}
	if entry.Kind != bin.Conversation {
		return nil
	}
	claimed := []string{entry.ID}
	for _, member := range entry.Members {
		claimed = append(claimed, member.ID)
	}
	records, err := entry.Records()
	for _, record := range records {
		claimed = append(claimed, record.ID)
	}
	if at := slices.IndexFunc(claimed, func(id string) bool { return !held[id] }); at >= 0 {
		return unsound(claimed[at])
	}
	return err
}

// plantsLog says whether anything in a part would come to lie where DSH takes it for a log, and under such a name.
func plantsLog(entry *bin.Entry, part bin.Part) (found bool) {
	_ = filepath.WalkDir(entry.Path(part), func(at string, _ fs.DirEntry, err error) error {
		names := strings.Split(part.Origin+filepath.ToSlash(strings.TrimPrefix(at, entry.Path(part))), "/")
		found = found || err != nil || slices.ContainsFunc(names[:min(len(names), layout.DepthOfLogs)], catalog.IsLogLike)
		return nil
	})
	return found
}

// leaveOutForeignFiles keeps the project files to this home's workspaces, because a manifest can name any path.
func (f *folders) leaveOutForeignFiles(entry *bin.Entry) (lines []*change.File) {
	plans := newPlanner(f.State)
	entry.LeaveOut(func(file bin.ProjectFile) bool {
		root, target := file.Root, file.Path
		if now := plans.successorOf(root, entry); now != "" {
			root, target = now, plans.relinks.Locate(target, entry.DeletedAt)
		}
		if file.Mode == file.Mode.Perm() && f.isProjectFile(root, target) {
			return false
		}
		why := wording.New("restore-file-outside")
		if file.Name != "" {
			why = why.Because(wording.New("restore-file-copy", "path", entry.CopyOf(file)))
		}
		lines = append(lines, &change.File{Path: file.Path, Status: change.Skipped, Why: why})
		return true
	})
	return lines
}

// isProjectFile excludes DSH's home and git's folder, which may lie in a workspace, and whose files run code.
func (f *folders) isProjectFile(root, target string) bool {
	resolved := strings.ToLower(fsx.Resolve(target))
	inHome := strings.HasPrefix(resolved, strings.ToLower(fsx.Resolve(f.Home.Dir))+string(filepath.Separator))
	inGit := slices.ContainsFunc(strings.Split(filepath.ToSlash(resolved), "/"), func(name string) bool { return strings.TrimRight(name, ". ") == ".git" })
	if !filepath.IsAbs(root) || fsx.Confine(root, target) != nil || inHome || inGit {
		return false
	}
	for _, workspace := range f.Registry.Workspaces {
		if fsx.Confine(workspace.Path, fsx.Resolve(target)) == nil {
			return true
		}
	}
	return false
}

// aim makes an item work on the copy of its entry.
func (f *folders) aim(item *change.Item, entry *bin.Entry) {
	if found := f.byID[entry.Entry]; found != nil && found.name != "" {
		item.Entry = found.name
		item.Fetch = func(ctx context.Context) error { return entry.CopyIn(ctx, f.Home, found.name) }
	}
}

func (f *folders) remark(item *change.Item, entry *bin.Entry) {
	found := f.byID[entry.Entry]
	switch {
	case found == nil:
		return
	case item.Status == change.Planned && len(entry.Members) > 0 && entry.Members[0].Archived:
		// DSH's sidebar hides it, so the restore would seem to have failed.
		item.Remark(wording.New("restore-archived"))
	case item.Status != change.Planned && item.Why != nil:
		return
	}
	if item.Files = append(item.Files, found.leftOut...); len(found.leftOut) > 0 {
		item.Remark(wording.New("restore-files-outside"))
	}
	if item.Status == change.Planned {
		item.Remark(wording.New("restore-from-folder", "path", found.path))
	} else if item.Why == nil {
		item.Why = wording.New("entry-incomplete", "path", found.path)
	}
}
