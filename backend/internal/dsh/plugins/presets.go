package plugins

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

const (
	// StandardPreset comes with every DSH.
	StandardPreset = "standard"
	// DSH called its preset codePreset until it left format 0 behind, and ptcPreset since.
	codePreset, ptcPreset = "code", "ptc"
	// The migration to renamingFormat gives a log the new name.
	renamingFormat = 3
	// declaringFormat came with the DSH that takes presets from plugin rows, and no longer from folders.
	declaringFormat = 4
	// PresetsFolder is where DSH 0.1 keeps the user's own, in the home.
	PresetsFolder   = ".agent-presets"
	compositionName = "agent.cordis.yml"
	// packageDepth is how far into a package its presets are looked for.
	packageDepth = 4
)

var (
	shippedPresets = []string{StandardPreset, "minimal", "cordis", ptcPreset}
	idKey          = lazy.Regexp(`\bid["']?:[ \t]*["']?([^\s"',}]+)`)
	rootsKey       = lazy.Regexp(`(?m)^[^#\n]*\broots["']?:`)
)

// Presets knows which agent presets a home's DSH has. It reads the disk once, when first asked for one that is not shipped.
type Presets struct {
	Home layout.Home
	// Format is the highest among the home's logs, and Latest that of the one last used. They tell which DSH uses the home.
	Format, Latest int

	found map[string]bool
	// incomplete says that presets may come from where Keeper cannot see: a plugin's code, a further folder, an unreadable file.
	incomplete bool
}

// Absence is a preset that Keeper does not find.
type Absence struct {
	// Certain is false where something that Keeper cannot see may provide it.
	Certain bool
	// Instead is the preset to go on with. Renamed says that it is the same one under its new name.
	Instead string
	Renamed bool
	// Folder is where it still lies, for a DSH that no longer looks there.
	Folder string
}

// Lack gives nil for a preset that is there, and for none. The format is that of the log which names it.
func (p *Presets) Lack(id string, format int) *Absence {
	isMigrated := format < renamingFormat && p.Format >= renamingFormat
	if id == "" || slices.Contains(shippedPresets, id) || id == codePreset && (p.Format == 0 || isMigrated) {
		return nil
	}
	if p.found == nil {
		p.look()
	}
	switch {
	case p.found[id]:
		return nil
	case id == codePreset:
		return &Absence{Certain: p.Latest > 0, Instead: ptcPreset, Renamed: true}
	}
	absence := &Absence{Certain: !p.incomplete, Instead: StandardPreset}
	if folder := p.Home.Join(PresetsFolder, id); p.Format >= declaringFormat && filepath.IsLocal(id) && fsx.Exists(filepath.Join(folder, compositionName)) {
		absence.Folder, absence.Certain = folder, absence.Certain && p.Latest >= declaringFormat
	}
	return absence
}

func (p *Presets) look() {
	p.found = map[string]bool{}
	if p.Format < declaringFormat {
		p.search(p.Home.Join(PresetsFolder))
	}
	for _, path := range p.Home.PatchFiles() {
		p.incomplete = rootsKey().Match(p.readRows(path)) || p.incomplete
	}
	profiles, err := readProfiles(p.Home)
	p.incomplete = p.incomplete || err != nil
	for _, profile := range profiles {
		for _, name := range profile.packages {
			harmless := strings.HasPrefix(name, "@deepseek-ai/") || slices.Contains(slices.Collect(maps.Values(packages)), name)
			p.incomplete = p.incomplete || !harmless
			if filepath.IsLocal(name) {
				p.search(p.Home.Join("profiles", profile.name, "node_modules", name))
				p.search(p.Home.Join("profiles", "node_modules", name))
			}
		}
	}
}

// search notes the presets that a folder holds or declares.
func (p *Presets) search(root string) {
	if fsx.IsAbsent(root) {
		return
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil:
			p.incomplete = true
		case entry.IsDir() && (entry.Name() == "node_modules" || strings.Count(name, "/") >= packageDepth):
			return fs.SkipDir
		case entry.Name() == compositionName && p.Format < declaringFormat:
			p.found[filepath.Base(filepath.Dir(path))] = true
		case strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml"):
			p.readRows(path)
		}
		return nil
	})
}

// readRows takes every id in a file that declares presets for one. Too many only keep Keeper from a repair.
func (p *Presets) readRows(path string) []byte {
	text, err := fsx.ReadText(path)
	p.incomplete = p.incomplete || err != nil && fsx.Exists(path)
	if strings.Contains(string(text), "dsh-agent-preset") {
		for _, match := range idKey().FindAllSubmatch(text, -1) {
			p.found[string(match[1])] = true
		}
	}
	return text
}
