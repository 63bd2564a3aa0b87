// Package disk shows where a home's space goes, and plans removing the attachments and older logs that nothing needs.
package disk

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// The names of the parts.
const (
	Logs          = "logs"
	Generations   = "older-generations"
	Snapshots     = "snapshots"
	Checkpoints   = "checkpoints"
	Attachments   = "attachments"
	Caches        = "caches"
	Bin           = "bin"
	Index         = "index"
	RestorePoints = "restore-points"
	Keeper        = "keeper"
	Profiles      = "profiles"
	Other         = "other"
)

// partPlaces has the parts in their order, each with where it lies in the home. The first place stands for the part.
var partPlaces = []struct {
	name   string
	places []string
}{
	{Logs, []string{"sessions"}}, {Generations, []string{"sessions"}}, {Snapshots, []string{"sessions"}},
	{Checkpoints, []string{"keeper/checkpoints"}},
	{Attachments, []string{"attachments"}},
	{Caches, cachePlaces},
	{Bin, binPlaces},
	{Index, []string{"keeper/index"}},
	{RestorePoints, []string{"keeper/restore-points.json"}},
	{Keeper, []string{"keeper"}},
	{Profiles, []string{"profiles"}},
	{Other, nil},
}

var (
	// The last is where DSH 0.2 notes which images it has given to the provider.
	cachePlaces = []string{"storages/session_projcache", "storages/session_projcache.json", "cache", "attachments/v1/request-images", "llm-deepseek/files-v3.json"}
	binPlaces   = []string{"keeper/bin", "keeper/import.tmp"}
)

// maxNamed keeps a report readable when thousands of folders have the same fault.
const maxNamed = 20

// Service measures one home, and lists what its two cleanups could take.
type Service struct {
	*change.Engine
	citations citations
}

// Report is where the space goes. Its parts add up to Bytes.
type Report struct {
	Home  string  `json:"home"`
	Bytes int64   `json:"bytes"`
	Parts []*Part `json:"parts"`
	// Outside is what Keeper keeps elsewhere for this home or this user. It is not measured.
	Outside []Outside `json:"outside"`
}

// Part is the files of one kind. A file with several names counts once, and a link as nothing.
type Part struct {
	Name string `json:"name"`
	// Path is where most of it lies, or would.
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	Files int    `json:"files"`
	// Places divide it up, the largest first.
	Places []Place `json:"places"`
	// Unread counts what could not be read, and so is missing from Bytes. Problems names the first of that.
	Unread   int               `json:"unread"`
	Problems []*wording.Reason `json:"problems"`
	// Links are the first of those that stand where its files would. None is followed.
	Links []Link `json:"links"`

	places map[string]int64
}

// Place is a file or folder, with the bytes that one part has there.
type Place struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// Link is a symlink or junction.
type Link struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

// Outside is a folder of Keeper's: backups, or log for its own log.
type Outside struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Measure lists every folder of the home once, and opens no file.
func (s *Service) Measure(ctx context.Context) (Report, error) {
	home := s.Layout()
	m := &measurer{home: home, parts: map[string]*Part{}, logs: map[string][]loggedFile{}}
	report := Report{Home: home.Dir, Outside: s.outside()}
	for _, known := range partPlaces {
		part := &Part{Name: known.name, Path: home.Dir, Problems: []*wording.Reason{}, Links: []Link{}, places: map[string]int64{}}
		if known.places != nil {
			part.Path = home.Join(known.places[0])
		}
		m.parts[part.Name], report.Parts = part, append(report.Parts, part)
	}
	if err := walk(ctx, []string{home.Dir}, m.visit, m.failed); err != nil {
		return Report{}, err
	}
	repeats, err := m.links.Repeats(ctx)
	if err != nil {
		return Report{}, err
	}
	m.countLogs(repeats)
	for file, bytes := range repeats {
		part, place := m.partOf(file)
		part.places[place] -= bytes
	}
	for _, part := range report.Parts {
		part.sum(home)
		report.Bytes += part.Bytes
	}
	return report, nil
}

func (s *Service) outside() []Outside {
	all := []Outside{}
	if settings, _ := state.ReadSettings(s.Layout()); settings.BackupFolder != "" {
		all = append(all, Outside{"backups", settings.BackupFolder})
	}
	if s.User.LogPath != "" {
		all = append(all, Outside{"log", filepath.Dir(s.User.LogPath)})
	}
	return all
}

func (p *Part) sum(home layout.Home) {
	p.Places = []Place{}
	for place, bytes := range p.places {
		if p.Bytes += bytes; bytes > 0 {
			p.Places = append(p.Places, Place{home.Join(place), bytes})
		}
	}
	slices.SortFunc(p.Places, func(a, b Place) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path)) })
	if len(p.Places) > 0 && p.Name != Other {
		p.Path = p.Places[0].Path
	}
	slices.SortFunc(p.Problems, func(a, b *wording.Reason) int { return cmp.Compare(a.Values["path"], b.Values["path"]) })
	slices.SortFunc(p.Links, func(a, b Link) int { return cmp.Compare(a.Path, b.Path) })
	p.Problems, p.Links = p.Problems[:min(len(p.Problems), maxNamed)], p.Links[:min(len(p.Links), maxNamed)]
}

type measurer struct {
	home  layout.Home
	links fsx.HardLinks

	mutex sync.Mutex
	parts map[string]*Part
	// logs wait by their folder, until it is known which of them DSH reads.
	logs map[string][]loggedFile
}

type loggedFile struct {
	name  sessionlog.Name
	bytes int64
}

// placeIn gives a path below a folder with forward slashes, and "" for the folder itself.
func placeIn(root, file string) string {
	return strings.TrimLeft(filepath.ToSlash(strings.TrimPrefix(file, root)), "/")
}

func isAtOrBelow(place, folder string) bool {
	rest, found := strings.CutPrefix(place, folder)
	return found && (rest == "" || rest[0] == '/')
}

// partOf gives the part that a path counts in, and the place under which it does. Every generation is a log here.
func (m *measurer) partOf(file string) (part *Part, place string) {
	at := placeIn(m.home.Dir, file)
	top, _, _ := strings.Cut(at, "/")
	if top == "sessions" {
		switch names := strings.Split(at, "/"); {
		case len(names) >= layout.DepthOfLogs && names[layout.DepthOfLogs-1] == snapshot.FolderName:
			return m.parts[Snapshots], top
		case catalog.IsLogLike(path.Base(at)) || isAtOrBelow(at, "sessions/.segments"):
			return m.parts[Logs], top
		}
		return m.parts[Other], top
	}
	part = m.parts[Other]
	for _, known := range partPlaces {
		for _, folder := range known.places {
			if len(folder) > len(place) && isAtOrBelow(at, folder) {
				part, place = m.parts[known.name], folder
			}
		}
	}
	return part, cmp.Or(place, top)
}

// partsBehind gives the parts of which a folder may hold some.
func (m *measurer) partsBehind(folder string) []*Part {
	at := placeIn(m.home.Dir, folder)
	if isAtOrBelow(at, "sessions") && strings.Count(at, "/") < layout.DepthOfLogs-1 {
		return []*Part{m.parts[Logs], m.parts[Generations], m.parts[Snapshots]}
	}
	own, _ := m.partOf(folder)
	parts := []*Part{own}
	for _, known := range partPlaces {
		if slices.ContainsFunc(known.places, func(place string) bool { return at == "" || path.Dir(place) == at }) && known.name != own.Name {
			parts = append(parts, m.parts[known.name])
		}
	}
	return parts
}

func (m *measurer) failed(file string, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, part := range m.partsBehind(file) {
		part.Unread, part.Problems = part.Unread+1, append(part.Problems, wording.Of(err))
	}
}

func (m *measurer) visit(file string, entry fs.DirEntry) (enter bool) {
	if entry.IsDir() {
		return true
	}
	info, err := entry.Info()
	if err != nil {
		if !hasGone(file, err) {
			m.failed(file, err)
		}
		return false
	}
	// On Windows a file in a synced folder has a link's mode too, and leads nowhere.
	if fsx.IsLinkMode(info.Mode()) {
		if target, err := os.Readlink(file); err == nil {
			m.noteLink(file, target)
			return false
		}
	}
	m.links.Add(file, info)
	part, place := m.partOf(file)
	name, isLog := sessionlog.Name{}, part.Name == Logs && strings.Count(placeIn(m.home.Dir, file), "/") == layout.DepthOfLogs-1
	if isLog {
		name, isLog = sessionlog.ParseName(entry.Name())
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if isLog {
		m.logs[filepath.Dir(file)] = append(m.logs[filepath.Dir(file)], loggedFile{name, info.Size()})
	} else {
		part.Files, part.places[place] = part.Files+1, part.places[place]+info.Size()
	}
	return false
}

// noteLink passes over the links that DSH and package managers make by the hundred.
func (m *measurer) noteLink(file, target string) {
	if slices.Contains(strings.Split(placeIn(m.home.Dir, filepath.Dir(file)), "/"), "node_modules") {
		return
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, part := range m.partsBehind(file) {
		part.Links = append(part.Links, Link{file, target})
	}
}

// countLogs takes the logs out of repeats, having left them out itself.
func (m *measurer) countLogs(repeats map[string]int64) {
	for dir, logs := range m.logs {
		newest := slices.Max(jsonx.List(logs, func(log loggedFile) int { return log.name.Format }))
		for _, log := range logs {
			part, file := m.parts[Logs], filepath.Join(dir, log.name.String())
			if log.name.Format < newest {
				part = m.parts[Generations]
			}
			part.Files, part.places["sessions"] = part.Files+1, part.places["sessions"]+log.bytes-repeats[file]
			delete(repeats, file)
		}
	}
}
