// Package boot reads what DSH reads as it starts, besides the conversations and their registry. It says what DSH
// refuses there, and gives the smallest edit with which DSH starts. It writes nothing, and quotes no value.
package boot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// The profiles in which people work.
const (
	WebProfile     = "web"
	DesktopProfile = "desktop"
)

// Setup is a home's configuration.
type Setup struct {
	Home layout.Home
	// Upgraded says that DSH 0.2 has written logs here.
	Upgraded bool
	// Instead stands in for some files, by path. Nil is no file.
	Instead map[string][]byte
	Cache   *Cache
}

// Finding is all that is wrong with one file, or with one folder of packages.
type Finding struct {
	Path string
	// Line is the first that is wrong, or 0.
	Line int
	// Stops is false where DSH starts, but without something.
	Stops                  bool
	Causes, Repairs, Loses []*wording.Reason
	// The repair is an Edit, or taking Folders away. With neither, there is none.
	Edit    *config.Edit
	Folders []string
}

// pass is one reading of a Setup. Repairs change its texts, so that what follows is judged as it will be.
type pass struct {
	Setup
	// installation is DSH 0.1's own package, if the home leads to it.
	installation string
	version      string
	// later says that the DSH here is one that starts without a faulty plugin.
	later bool
	// notes includes the faults that DSH starts with.
	notes    bool
	files    map[string]*file
	findings []*Finding
}

// file is a configuration file, as edited so far.
type file struct {
	path string
	// old is nil where there is no file that can be read.
	old        []byte
	mark, text string
	wide       bool
	err        error
	gone       bool
	mode       fs.FileMode
}

// strictVersion matches the releases that any faulty plugin stops.
var strictVersion = lazy.Regexp(`^0\.1\.[0-6]\b`)

func (s Setup) pass() *pass {
	if s.Cache == nil {
		s.Cache = &Cache{}
	}
	p := &pass{Setup: s, files: map[string]*file{}}
	if link := filepath.Join(p.shared(), dshPackage); fsx.IsLink(link) {
		if p.version = p.manifestIn(link).Get("version").Str; p.version != "" {
			p.installation, _ = fsx.RealPath(link)
		}
	}
	p.later = s.Upgraded || p.version != "" && !strictVersion().MatchString(p.version) ||
		fsx.Exists(s.Home.Join(config.SettingsName+".imported")) || fsx.Exists(p.manifestPath(DesktopProfile))
	if p.later {
		// A later DSH makes no links, so these are an earlier one's.
		p.installation = ""
	}
	return p
}

// Check gives a finding for each file. One that stops DSH has only the faults that do.
func (s Setup) Check() []*Finding {
	first := s.pass()
	findings := first.check()
	if !first.later {
		return findings
	}
	second := first.pass()
	second.notes = true
	for _, note := range second.check() {
		if !slices.ContainsFunc(findings, func(stop *Finding) bool { return stop.Path == note.Path }) {
			note.Stops, note.Causes = false, append(note.Causes, wording.New("boot-goes-on"))
			findings = append(findings, note)
		}
	}
	return findings
}

func (p *pass) check() []*Finding {
	p.checkEnv()
	p.checkCredentials()
	if p.isStrict() {
		p.checkYAML(p.Home.Join(config.SettingsName), settingsFile)
	}
	p.checkYAML(p.patchPath(""), patchFile)
	for _, profile := range p.profiles() {
		p.checkManifest(profile)
		p.checkYAML(p.patchPath(profile), patchFile)
		p.checkPlugins(profile)
	}
	if !p.later {
		p.checkCopies()
		p.checkFeedback()
	}
	for _, finding := range p.findings {
		if f := p.files[finding.Path]; f != nil {
			finding.Edit = f.edit()
		}
		if finding.Edit == nil && finding.Folders == nil {
			finding.Repairs, finding.Loses = nil, nil
		}
	}
	return p.findings
}

// isStrict says whether to report what stops only DSH 0.1.
func (p *pass) isStrict() bool { return !p.later || p.notes }

// profiles gives those that DSH can start. It makes the web profile when that is missing.
func (p *pass) profiles() []string {
	names := slices.DeleteFunc(config.Profiles(p.Home), func(name string) bool {
		_, shipped := templates[name]
		return strings.HasPrefix(name, ".") || !shipped && !fsx.Exists(p.manifestPath(name))
	})
	if !slices.ContainsFunc(names, isMain) {
		names = append(names, WebProfile)
	}
	return names
}

func isMain(profile string) bool { return profile == WebProfile || profile == DesktopProfile }

// patchPath takes no profile for the home's own.
func (p *pass) patchPath(profile string) string {
	if profile == "" {
		return p.Home.Join(layout.PatchName)
	}
	return p.Home.Join("profiles", profile, layout.PatchName)
}

func (p *pass) manifestPath(profile string) string {
	return p.Home.Join("profiles", profile, config.ManifestName)
}

// shared is the folder of packages that all profiles see.
func (p *pass) shared() string { return p.Home.Join("profiles", modulesName) }

func (p *pass) open(path string) *file {
	if f := p.files[path]; f != nil {
		return f
	}
	old, replaced := p.Instead[path]
	f := &file{path: path, old: old}
	if !replaced {
		f.old, f.err = p.Cache.Read(path)
	}
	if f.text, f.wide = config.Decode(f.old); strings.HasPrefix(string(f.old), config.ByteOrderMark) {
		f.mark = config.ByteOrderMark
	}
	p.files[path] = f
	return f
}

// openToCheck gives nil unless there is a text to judge. It reports what DSH cannot read as text.
func (p *pass) openToCheck(path string) *file {
	f := p.open(path)
	// Another error may pass, as when a scanner holds the file.
	if info, err := os.Stat(path); errors.Is(f.err, fs.ErrPermission) || f.err != nil && err == nil && info.IsDir() {
		p.report(path, 0, "boot-unreadable", "")
	}
	if f.old == nil {
		return nil
	}
	if f.wide {
		p.report(path, 1, "patch-wide", "patch-wide-repair")
	}
	return f
}

// edit is nil where nothing has changed.
func (f *file) edit() *config.Edit {
	edit := &config.Edit{Path: f.path, Old: f.old, New: append([]byte{}, f.mark+droppedLine().ReplaceAllString(f.text, "")...), Mode: f.mode}
	if f.gone {
		edit.New = nil
	} else if f.old == nil || string(edit.New) == string(f.old) && f.mode == 0 {
		return nil
	}
	return edit
}

// maxCauses keeps the finding of a file that is wrong throughout readable.
const maxCauses = 8

// report adds a fault to its file's finding. The repair's code may be empty.
func (p *pass) report(path string, line int, cause, repair string, values ...string) *Finding {
	at := slices.IndexFunc(p.findings, func(finding *Finding) bool { return finding.Path == path })
	if at < 0 {
		at, p.findings = len(p.findings), append(p.findings, &Finding{Path: path, Stops: true})
	}
	finding := p.findings[at]
	if finding.Line == 0 || line > 0 && line < finding.Line {
		finding.Line = line
	}
	values = slices.Concat([]string{"path", path, "line", strconv.Itoa(line)}, values)
	if len(finding.Causes) < maxCauses {
		finding.Causes = wording.WithNew(finding.Causes, wording.New(cause, values...))
	} else {
		finding.Causes = wording.WithNew(finding.Causes, wording.New("boot-more"))
	}
	if repair != "" {
		finding.Repairs = wording.WithNew(finding.Repairs, wording.New(repair, values...))
	}
	return finding
}

func (f *Finding) lose(code string) { f.Loses = wording.WithNew(f.Loses, wording.New(code)) }
