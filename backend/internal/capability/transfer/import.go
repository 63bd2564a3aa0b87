package transfer

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

const ownerOnly = 0o600

// ImportRequest brings in the conversations of the export at Source.
type ImportRequest struct {
	change.Selection
	// Folder is where all go that Folders, which maps the export's folders to this machine's, does not cover.
	Folder  string            `json:"folder,omitempty"`
	Source  string            `json:"source,omitempty"`
	Folders map[string]string `json:"folders,omitempty"`
}

// Action implements change.Request.
func (ImportRequest) Action() string { return "import" }

// Import declares the action.
var Import = change.Action{Request: &ImportRequest{}, Plan: change.Typed(planImport), Traits: change.Traits{FindsItems: true}}

type importer struct {
	*change.State
	archive *archive
	request ImportRequest
	action  string
	// compressed says how the home's logs are stored.
	compressed bool
	// arriving has the ids that earlier items bring.
	arriving map[string]bool
}

// planImport refuses an export whole if anything in it is wrong.
func planImport(ctx context.Context, current *change.State, request ImportRequest) ([]*change.Item, error) {
	archive, err := openArchive(request.Source)
	if err == nil {
		err = archive.verify(ctx)
	}
	if err != nil {
		return nil, err
	}
	plans := &importer{State: current, archive: archive, request: request, action: request.Action(), compressed: current.Compressed, arriving: map[string]bool{}}
	var items []*change.Item
	for _, entry := range archive.entries {
		if len(request.IDs) == 0 || slices.Contains(request.IDs, entry.ID) {
			items = append(items, plans.plan(ctx, entry))
		}
	}
	return change.OnlyNamed(items, request.Action(), request.IDs), nil
}

func (p *importer) plan(ctx context.Context, from entry) *change.Item {
	item := &change.Item{ID: from.ID, Title: from.Title, Action: p.action, Status: change.Planned, Subagents: len(from.Parts) - 1}
	if p.Find(from.ID) != nil && from.backup == "" {
		return item.Satisfy(wording.New("restore-present", "id", from.ID))
	}
	cwd, err := change.MappedFolder(from.Members[0].Cwd, p.request.Folders, p.request.Folder)
	placed := p.placed(from.ID)
	if placed != nil {
		cwd, err = placed.Header.Cwd, nil
	}
	item.Refuse(p.GuardStore(), p.GuardRegistry(), p.GuardListed(), err)
	records := from.records
	if from.backup == "" {
		item.Refuse(p.archive.readJSON(path.Join(from.folder, bin.RecordsFile), &records))
	}
	recordsOf := map[string][]projcache.Copy{}
	for _, record := range records {
		recordsOf[record.ID] = append(recordsOf[record.ID], record)
	}
	var cached change.AddCache
	var marks change.SetMarks
	for i, member := range from.Members {
		if from.stays[member.ID] {
			continue
		}
		// A subagent's folder elsewhere may be no path at all on this system.
		relative, _ := moves.Below(from.Members[0].Cwd, member.Cwd)
		move := moves.Move{At: p.Now.UnixMilli(), From: member.Cwd, To: moves.Join(cwd, relative), Whole: true}
		if from.backup != "" {
			move = p.makeRoom(item, from, cwd, member, move)
		}
		if item.Status != change.Planned || item.Refuse(p.admit(from, from.Parts[i], move.To)) {
			return item
		}
		item.AddArrival(change.Arrival{
			ID: member.ID, Place: p.Relative(p.Home.SessionFolder(move.To, member.ID)), Move: move, Upgraded: p.Upgraded,
			Extract: func(dir string) error {
				if err := p.archive.extract(p.Home.Writer, from, from.Parts[i], dir); err != nil {
					return err
				}
				return cmp.Or(p.repair(ctx, dir, item), p.carryOver(from, member.ID, dir))
			},
		})
		for _, record := range recordsOf[member.ID] {
			if adopted, ok := record.Adopt(p.Home, move.To); ok {
				cached = append(cached, adopted)
			}
		}
	}
	for _, sum := range from.Files {
		item.Bytes += sum.Bytes
	}
	for _, member := range from.Members {
		if p.arriving[member.ID] = true; p.Find(member.ID) != nil {
			continue
		}
		if member.Favorite {
			marks.Star = append(marks.Star, member.ID)
		}
		if member.Locked {
			marks.Lock = append(marks.Lock, member.ID)
		}
	}
	if item.Set(cached, marks, p.attachments(from)); placed == nil {
		item.Set(p.regroup(from, cwd))
	}
	p.BringLabels(item, from.Members)
	if cwd != "" && placed == nil {
		item.Why = wording.New("import-into", "path", cwd)
	}
	if at := slices.IndexFunc(from.Attachments, func(name string) bool { return !fsx.FitsHere(name) }); at >= 0 {
		item.Why = wording.New("import-unfit-attachment", "name", path.Base(from.Attachments[at])).Because(item.Why)
	}
	return item
}

// admit judges a conversation by its names and headers. The whole folder is judged once it is unpacked, before it enters.
func (p *importer) admit(from entry, part bin.Part, cwd string) error {
	place := p.Home.SessionFolder(cwd, part.ID)
	if p.Find(part.ID) != nil && from.backup == "" || p.arriving[part.ID] {
		return wording.New("restore-present", "id", part.ID)
	}
	if fsx.Exists(place) && from.backup == "" {
		return wording.New("restore-taken", "path", place)
	}
	for _, file := range from.names[part.Name] {
		name, isLog := sessionlog.ParseName(file)
		switch {
		case !fsx.FitsHere(file):
			return wording.New("import-unfit-name", "name", file)
		case !isLog:
		case name.Format > sessionlog.NewestFormat:
			return wording.New("import-too-new", "name", file)
		case name.Compressed != p.compressed:
			return wording.New("arrival-unsound").Because(wording.New("log-other-encoding", "path", file))
		default:
			if err := p.archive.checkLog(path.Join(from.folder, part.Name, file), part.ID); err != nil {
				return err
			}
		}
	}
	return cmp.Or(p.GuardFinished(part.ID), p.GuardPath(place))
}

// regroup gives a workspace also to one that had none: the Ungrouped group may be hidden.
func (p *importer) regroup(from entry, cwd string) (edits change.Edits) {
	top := from.Members[0]
	if cwd != "" && !from.Subagent {
		title := filepath.Base(cwd)
		if cwd == top.Cwd {
			title = cmp.Or(from.Workspace, title)
		}
		place := p.Registry.PlacementAtEnd(cwd, title)
		edits = []registry.Edit{{Op: registry.Open, Place: place}, {Op: registry.Attach, ID: top.ID, Place: place}}
	}
	for _, member := range from.Members {
		if p.Find(member.ID) == nil {
			edits = append(edits, member.Flags()...)
		}
	}
	return edits
}

func (p *importer) attachments(from entry) (steps change.FileChanges) {
	for _, name := range from.Attachments {
		if target := p.Home.Join(name); fsx.FitsHere(name) && !fsx.Exists(target) {
			steps = append(steps, change.FileStep{Path: target, Root: p.Home.Dir, Stream: p.archive.stream(name), Mode: ownerOnly})
		}
	}
	return steps
}

// Folder is a folder that the conversations of an export worked in.
type Folder struct {
	Path          string `json:"path"`
	Workspace     string `json:"workspace"`
	Conversations int    `json:"conversations"`
	// Exists says that this machine has a folder at the same path, so that an import need not map it.
	Exists bool `json:"exists"`
}

// Folders lists the folders that an import must map.
func Folders(zip string) (folders []Folder, err error) {
	archive, err := openArchive(zip)
	if err != nil {
		return nil, err
	}
	folders = []Folder{}
	for _, entry := range archive.entries {
		cwd := entry.Members[0].Cwd
		if at := slices.IndexFunc(folders, func(folder Folder) bool { return folder.Path == cwd }); at >= 0 {
			folders[at].Conversations++
		} else if _, err := change.RealFolder(cwd); cwd != "" {
			folders = append(folders, Folder{Path: cwd, Workspace: entry.Workspace, Conversations: 1, Exists: err == nil})
		}
	}
	return folders, nil
}
