package backups

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

const (
	keeperSettings = "keeper/settings.json"
	registryFile   = "storages/workspace.json"
	scheduleFile   = "storages/schedule.json"
	// importedSettings is what DSH 0.2 renames settings.yaml to. The sections that it did not take over are only there.
	importedSettings = config.SettingsName + ".imported"
)

var (
	// A restore of the configuration covers these, besides DSH's own files.
	ownFiles   = []string{"AGENTS.md", importedSettings, keeperSettings, "keeper/prices.json"}
	ownFolders = []string{"skills", plugins.PresetsFolder}
	// These come back in parts, or by hand.
	records = []string{registryFile, scheduleFile, "storages/message_feedback.json", "keeper/marks.json"}
	// installed are the folders that a package manager or git fills again.
	installed = []string{"node_modules", ".git", ".venv", "__pycache__"}
	// keyFiles are where the tools that a skill runs usually keep their keys.
	keyFiles = lazy.Regexp(`(?i)^(\.envrc|.+\.env|[._]netrc|\.pypirc|\.git-credentials|credentials\.(json|ya?ml|toml)|id_(rsa|dsa|ecdsa|ed25519))$`)
)

func isLeftOut(name string) bool {
	return config.IsCredentials(name) || keyFiles().MatchString(path.Base(name)) || fsx.IsClutter(name) ||
		slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool { return slices.Contains(installed, strings.ToLower(step)) })
}

// isConfig says whether a restore of the configuration may write to a path that a backup names.
func isConfig(name string) bool {
	return !isLeftOut(name) && (config.IsFile(name) || slices.Contains(ownFiles, name) || isInOwnFolder(name))
}

func isInOwnFolder(name string) bool {
	top, _, isBelow := strings.Cut(name, "/")
	return isBelow && slices.Contains(ownFolders, top)
}

// scope is what a backup takes of a home.
type scope struct {
	*change.State
	sources []backup.Source
	// unlisted are the folders that could not be listed, and unread says why.
	unlisted []string
	unread   []error
	leftOut  []*wording.Reason
}

func scopeOf(current *change.State) *scope {
	s := &scope{State: current}
	for _, folder := range current.Folders {
		s.addConversation(folder.Dir, folder.LogCopies)
	}
	for _, stray := range current.LooseFiles {
		if sessionlog.HasLogSuffix(stray) {
			s.add(current.Relative(stray), true, false)
		}
	}
	// People keep their configuration in a repository of their own, and link to it.
	for _, name := range slices.Concat(config.Files(current.Home), ownFiles, records) {
		if fsx.Exists(current.Home.Join(name)) {
			s.addLinkable(name, false)
		}
	}
	for _, folder := range append([]string{current.Relative(current.Home.Attachments())}, ownFolders...) {
		s.addTree(folder)
	}
	return s
}

func (s *scope) add(name string, isLog, isLink bool) {
	switch {
	case isLink:
		s.leftOut = append(s.leftOut, wording.New("backup-link-left-out", "path", s.Home.Join(name)))
	case !fsx.IsPlain(name) || !utf8.ValidString(name):
		s.leftOut = append(s.leftOut, wording.New("backup-name-left-out", "path", strings.ToValidUTF8(s.Home.Join(name), "?")))
	default:
		s.sources = append(s.sources, backup.Source{Path: name, From: s.Home.Join(name), IsLog: isLog})
	}
}

// addLinkable follows a link, unless that leads to credentials.
func (s *scope) addLinkable(name string, isLog bool) {
	if at := s.Home.Join(name); !config.IsCredentials(name) {
		info, err := os.Stat(at)
		s.add(name, isLog, err == nil && (info.Mode().Type()&^fs.ModeIrregular != 0 || fsx.IsLink(at) && config.IsCredentials(fsx.Resolve(at))))
	}
}

func (s *scope) cannotList(folder string, err error) {
	if !errors.Is(err, fs.ErrNotExist) || fsx.IsLink(s.Home.Join(folder)) {
		s.unlisted, s.unread = append(s.unlisted, folder), append(s.unread, err)
	}
}

func (s *scope) addConversation(dir string, copies []string) {
	folder := s.Relative(dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.cannotList(folder, err)
	}
	for _, entry := range entries {
		_, isLog := sessionlog.ParseName(entry.Name())
		switch name := path.Join(folder, entry.Name()); {
		case !isLog && entry.Name() != moves.RecordFile && !slices.Contains(copies, filepath.Join(dir, entry.Name())):
		case entry.Type().IsRegular():
			s.add(name, isLog, false)
		default:
			s.addLinkable(name, isLog)
		}
	}
}

// addTree follows no link below the folder, since one could lead to anything.
func (s *scope) addTree(folder string) {
	entries, err := os.ReadDir(s.Home.Join(folder))
	if err != nil {
		s.cannotList(folder, err)
	}
	// An attachment may have any name, and its conversation needs it.
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case name == "attachments/v1/tmp":
		case isLeftOut(name) && !strings.HasPrefix(name, "attachments/v1/files/"):
		case entry.IsDir():
			s.addTree(name)
		case entry.Type().IsRegular() || fsx.IsLinkMode(entry.Type()):
			s.add(name, false, !entry.Type().IsRegular())
		}
	}
}
