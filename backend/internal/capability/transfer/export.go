package transfer

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

// ActionExport names an export's items.
const ActionExport = "export"

// ExportRequest asks for a zip of conversations with their subagents and attachments.
type ExportRequest struct {
	IDs []string `json:"ids,omitempty"`
	// All takes every conversation instead.
	All bool   `json:"all,omitempty"`
	Out string `json:"out"`
	// Replace allows Out to exist.
	Replace bool `json:"replace,omitempty"`
	// WithSnapshots adds them, and whatever else plugins keep in the conversations' folders. Either may be whole project files.
	WithSnapshots bool `json:"withSnapshots,omitempty"`
}

// Service exports from one home.
type Service struct{ *change.Engine }

// Export writes a zip, in any state of DSH. With an error, cancelling included, it has written nothing.
func (s *Service) Export(ctx context.Context, request ExportRequest, progress change.Progress) (change.Plan, error) {
	if request.All {
		request.IDs = nil
	} else if len(request.IDs) == 0 {
		return change.Plan{Items: []change.Result{}}, nil
	}
	var err error
	if request.Out, err = s.exportPath(request); err != nil {
		return change.Plan{}, err
	}
	current, err := s.FreshState(ctx)
	if err != nil {
		return change.Plan{}, err
	}
	items, err := export(ctx, current, request, progress)
	if err != nil {
		return change.Plan{}, err
	}
	plan := change.Plan{Items: change.Results(items)}
	change.Log(s.User.Log, "export", plan.Items, nil)
	return plan, nil
}

func (s *Service) exportPath(request ExportRequest) (string, error) {
	out, err := filepath.Abs(request.Out)
	if err != nil {
		return "", err
	}
	_, name := filepath.Split(request.Out)
	if _, notFolder := change.RealFolder(out); name == "" || notFolder == nil {
		return "", wording.New("export-is-folder", "path", out)
	}
	folder, err := change.RealFolder(filepath.Dir(out))
	if err != nil {
		return "", err
	}
	out = filepath.Join(folder, filepath.Base(out))
	for _, owned := range []string{s.Layout().Sessions(), s.Layout().Storages()} {
		if owned, err := fsx.RealPath(owned); err == nil && fsx.Confine(owned, out) == nil {
			return "", wording.New("export-into-home", "path", out)
		}
	}
	if fsx.Exists(out) && !request.Replace {
		return "", wording.New("export-exists", "path", out)
	}
	return out, nil
}

func export(ctx context.Context, current *change.State, order ExportRequest, progress change.Progress) ([]*change.Item, error) {
	if err := cmp.Or(current.GuardStore(), current.RegistryErr, current.Marks.FavoritesErr, current.Marks.LocksErr); err != nil {
		return nil, err
	}
	items := current.Select(ActionExport, order.IDs, func(c *catalog.Conversation) bool { return len(c.Owners()) == 0 })
	taken, cached := order.choose(items)
	if len(taken) == 0 {
		return items, nil
	}
	records, err := projcache.CopyOut(current.Home, cached)
	if err != nil {
		return nil, err
	}
	err = current.Home.Writer.WriteStream(order.Out, func(file io.Writer) error {
		w := &writer{State: current, order: order, zip: zip.NewWriter(file), records: records}
		w.index = index{Format: formatName, Version: formatVersion, CreatedAt: current.Now.UnixMilli(), Files: map[string]bin.Checksum{}}
		for done, item := range taken {
			if err := w.entry(ctx, item); err != nil {
				return err
			}
			progress.Report(done+1, len(taken))
		}
		if _, err := w.addJSON(indexName, w.index); err != nil {
			return err
		}
		return w.zip.Close()
	})
	for _, item := range items {
		if item.Status == change.Planned {
			item.Status = change.Done
		}
	}
	return items, err
}

// choose gives the items that get an entry, in their workspaces' order, and the ids of all that is in those.
func (o ExportRequest) choose(items []*change.Item) (taken []*change.Item, ids map[string]bool) {
	ids = map[string]bool{}
	byDepth := slices.DeleteFunc(slices.Clone(items), func(item *change.Item) bool { return item.Conversation == nil })
	rank := func(c *catalog.Conversation) []int {
		if c.Workspace == nil {
			return []int{len(c.Owners()), 1 << 30}
		}
		return []int{len(c.Owners()), slices.Index(c.Workspace.SessionIDs, c.ID)}
	}
	slices.SortStableFunc(byDepth, func(a, b *change.Item) int { return slices.Compare(rank(a.Conversation), rank(b.Conversation)) })
	for _, item := range byDepth {
		family := item.Conversation.Family()
		for _, member := range family {
			_, leftOut, err := o.filesIn(member.Folder)
			if !item.Refuse(err) && leftOut != "" {
				item.Why = wording.New("export-left-out", "path", filepath.Join(member.Dir, leftOut))
			}
		}
		if ids[item.ID] || item.Status != change.Planned {
			continue
		}
		taken, item.Subagents = append(taken, item), len(family)-1
		for _, member := range family {
			ids[member.ID] = true
			if member.Problem != nil {
				item.Why = wording.New("export-damaged").Because(member.Problem.Why)
			}
		}
	}
	return taken, ids
}

// filesIn lists what goes from a conversation's folder, and names one thing besides the snapshots that stays behind.
// A link could lead to anything, credentials included.
func (o ExportRequest) filesIn(folder *catalog.Folder) (names []string, leftOut string, err error) {
	dir := folder.Dir
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return &fs.PathError{Op: "read", Path: filepath.Join(dir, name), Err: err}
		case name == "." || name == moves.LeaseFile || strings.HasSuffix(name, ".tmp") && !entry.IsDir() || fsx.IsClutter(name):
		case !o.WithSnapshots && (entry.IsDir() || !isRecord(folder, name)):
			if name != snapshot.FolderName {
				leftOut = name
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case !fsx.IsPlain(name):
			return wording.New("export-bad-name", "path", filepath.Join(dir, name))
		case entry.Type().IsRegular():
			names = append(names, name)
		default:
			return wording.New("path-is-link", "path", filepath.Join(dir, name))
		}
		return nil
	})
	return names, leftOut, err
}

// isRecord says that a file in a conversation's folder is one of its logs, or the record of its moves.
func isRecord(folder *catalog.Folder, name string) bool {
	_, isLog := sessionlog.ParseName(name)
	return isLog || name == moves.RecordFile || filepath.Join(folder.Dir, name) == folder.Log
}

type writer struct {
	*change.State
	order   ExportRequest
	zip     *zip.Writer
	index   index
	records map[string][]projcache.Copy
	// bytes is the unpacked size of the zip so far.
	bytes int64
}

func (w *writer) entry(ctx context.Context, item *change.Item) error {
	c, folder := item.Conversation, path.Join("entries", strconv.Itoa(len(w.index.Entries)+1))
	w.index.Entries = append(w.index.Entries, folder)
	manifest := w.ManifestOf(bin.Conversation, c)
	manifest.Entry, _ = bin.NewName("")
	manifest.Files, manifest.Subagent = map[string]bin.Checksum{}, c.IsSubagent()
	var records []projcache.Copy
	var sources []string
	for i, member := range c.Family() {
		part := bin.Part{Name: strconv.Itoa(i + 1), Origin: w.Relative(member.Dir), ID: member.ID}
		names, _, err := w.order.filesIn(member.Folder)
		for _, name := range names {
			if err = cmp.Or(err, ctx.Err()); err == nil {
				inEntry := path.Join(part.Name, name)
				manifest.Files[inEntry], err = w.addFile(path.Join(folder, inEntry), filepath.Join(member.Dir, name))
				item.Bytes += manifest.Files[inEntry].Bytes
				sources = append(sources, filepath.Join(member.Dir, name))
			}
		}
		if err != nil {
			return err
		}
		described := w.MemberOf(member)
		described.Cwd, described.Favorite, described.Locked = member.Header.Cwd, member.Favorite, member.Locked
		manifest.Parts, manifest.Members = append(manifest.Parts, part), append(manifest.Members, described)
		cited, leftOut := w.citedAttachments(ctx, member.Log)
		manifest.Attachments, item.Why = append(manifest.Attachments, cited...), cmp.Or(item.Why, leftOut)
		records = append(records, w.records[member.ID]...)
	}
	for _, name := range manifest.Attachments {
		sources = append(sources, w.Home.Join(name))
		if _, added := w.index.Files[name]; !added {
			if _, err := w.addFile(name, w.Home.Join(name)); err != nil {
				return err
			}
		}
	}
	noteSecrets(ctx, item, sources)
	var err error
	if manifest.Files[bin.RecordsFile], err = w.addJSON(path.Join(folder, bin.RecordsFile), records); err == nil {
		_, err = w.addJSON(path.Join(folder, bin.ManifestFile), manifest.Labelled())
	}
	return cmp.Or(err, ctx.Err())
}

func (w *writer) addFile(name, source string) (bin.Checksum, error) {
	return w.add(name, fsx.StampOf(source).Time(), fsx.From(source))
}

func (w *writer) addJSON(name string, value any) (bin.Checksum, error) {
	return w.add(name, w.Now, func(out io.Writer) error { return json.NewEncoder(out).Encode(value) })
}

// add sums up the bytes that it writes, because a running DSH may add to a log meanwhile.
func (w *writer) add(name string, modified time.Time, fill func(io.Writer) error) (bin.Checksum, error) {
	header := &zip.FileHeader{Name: name, Modified: modified, Method: zip.Deflate}
	if strings.HasSuffix(name, ".zstd") {
		header.Method = zip.Store
	}
	member, err := w.zip.CreateHeader(header)
	if err != nil {
		return bin.Checksum{}, err
	}
	sum, err := bin.Sum(member, fill)
	w.index.Files[name] = sum
	if w.bytes += sum.Bytes; len(w.index.Files) > maxMembers || uint64(w.bytes) > maxTotalBytes {
		return sum, wording.New("export-too-large")
	}
	return sum, err
}
