package takeover

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// entryID is the same for each try, so that an import which was cut short before it was noted is not made twice.
func entryID(entry plugins.TrashEntry) string {
	sum := sha256.Sum256([]byte(entry.EntryID))
	return hex.EncodeToString(sum[:4])
}

func isInBin(entries []*bin.Entry, entry plugins.TrashEntry) bool {
	id := entryID(entry)
	return slices.ContainsFunc(entries, func(kept *bin.Entry) bool { return kept.Entry == id })
}

// entryOffer leaves out of the entry the files that are not there.
func entryOffer(entry plugins.TrashEntry) *Offer {
	offer := newOffer(entry.EntryID, plugins.SessionTools, "entry")
	offer.entry, offer.digest = &entry, entryID(entry)
	offer.Conversation, offer.Title, offer.DeletedAt = &entry.SessionID, jsonx.OrNull(entry.Title), jsonx.OrNull(entry.DeletedAt)
	defer func() {
		offer.Files = jsonx.List(entry.Files, func(file plugins.TrashFile) string { return file.Original })
	}()
	if offer.refuse(fsx.Confine(entry.Root, entry.Dir()), fsx.Confine(entry.Dir(), entry.Session())); offer.Refusal != nil {
		return offer
	}
	entry.Files = slices.DeleteFunc(slices.Clone(entry.Files), func(file plugins.TrashFile) bool {
		kept := entry.Kept(file)
		offer.refuse(fsx.Confine(filepath.Join(entry.Dir(), "files"), kept))
		if fsx.Exists(kept) {
			return false
		}
		offer.addFault(wording.New("entry-incomplete", "path", kept))
		return true
	})
	for _, file := range entry.Files {
		if !filepath.IsAbs(file.Original) {
			offer.refuse(wording.New("plugin-foreign-path", "path", file.Original))
		} else if entry.WorkspacePath != "" {
			offer.refuse(fsx.Confine(rootOf(entry, file), file.Original))
		}
	}
	if missing := wording.New("entry-incomplete", "path", entry.Session()); !fsx.Exists(entry.Session()) && len(entry.Files) == 0 {
		offer.refuse(missing)
	} else if !fsx.Exists(entry.Session()) && entry.HadSessionDir {
		offer.addFault(missing)
	}
	offer.Bytes = fsx.Measure(entry.Dir()).Bytes
	return offer
}

// rootOf gives the folder that a project file was written in.
func rootOf(entry plugins.TrashEntry, file plugins.TrashFile) string {
	if entry.WorkspacePath != "" {
		return entry.WorkspacePath
	}
	root := file.Original
	for range strings.FieldsFuncSeq(file.Rel, func(r rune) bool { return r == '/' || r == '\\' }) {
		root = filepath.Dir(root)
	}
	return root
}

// copyEntry builds the entry outside the bin, so that it arrives there whole or not at all.
func copyEntry(ctx context.Context, home layout.Home, from plugins.TrashEntry) (err error) {
	staged := bin.StagingFolder(home)
	if err := home.Writer.RemoveAll(staged); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, home.Writer.RemoveAll(staged)) }()
	entry, err := bin.Draft(home.Writer, staged, manifestOf(home, from), nil)
	if err != nil {
		return err
	}
	for _, part := range entry.Parts {
		err = cmp.Or(err, copyTree(ctx, home.Writer, from.Session(), entry.Path(part)))
	}
	for i, file := range from.Files {
		info, statErr := os.Lstat(from.Kept(file))
		if err = cmp.Or(err, statErr); err != nil {
			return err
		}
		kept := bin.ProjectFile{Name: bin.CopyName(i, file.Original), Path: file.Original, Root: rootOf(from, file), Mode: info.Mode().Perm()}
		entry.ProjectFiles = append(entry.ProjectFiles, kept)
		err = copyFile(home.Writer, from.Kept(file), entry.CopyOf(kept), info)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(entry.Seal(), entry.Save(home.Writer)); err != nil {
		return err
	}
	_, name := bin.NewName(cmp.Or(from.Title, "DSH conversation"))
	return home.Writer.Move(staged, filepath.Join(bin.Folder(home), name))
}

// manifestOf takes the conversation's place from its log, since the home may have moved since the plugin noted it.
func manifestOf(home layout.Home, from plugins.TrashEntry) bin.Manifest {
	header := catalog.Inspect(home, from.Session(), from.Session()).Header
	if header.ID == "" {
		header.ID, header.Cwd = from.SessionID, from.WorkspacePath
	}
	manifest := bin.Manifest{
		Entry: entryID(from), Kind: bin.Conversation, ID: header.ID, Title: from.Title, Cwd: header.Cwd,
		Workspace: from.WorkspaceTitle, DeletedAt: from.DeletedAt, Parts: []bin.Part{},
	}
	if !fsx.Exists(from.Session()) {
		manifest.Kind = bin.Files
		return manifest
	}
	origin, _ := filepath.Rel(home.Dir, home.SessionFolder(header.Cwd, header.ID))
	manifest.Parts = []bin.Part{{Name: "1", Origin: filepath.ToSlash(origin), ID: header.ID}}
	manifest.Members = []bin.Member{{ID: header.ID}}
	if from.WorkspaceID != "" || from.WorkspacePath != "" {
		manifest.Members[0].Place = &registry.Placement{WorkspaceID: from.WorkspaceID, Path: from.WorkspacePath, Title: from.WorkspaceTitle}
	}
	return manifest
}

func copyTree(ctx context.Context, writer fsx.Writer, from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		if entry.IsDir() {
			return writer.MkdirAll(target)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return copyFile(writer, path, target, info)
	})
}

func copyFile(writer fsx.Writer, from, to string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return wording.New("plugin-not-a-file", "path", from)
	}
	return writer.Copy(from, to)
}
