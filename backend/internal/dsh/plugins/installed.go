package plugins

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// The plugins whose jobs Keeper does.
const (
	Forge          = "forge"
	AutoArchive    = "auto-archive"
	SessionManager = "session-manager"
	SessionTools   = "session-tools"
)

var packages = map[string]string{
	Forge: "dsh-archive-favorites-forge", AutoArchive: "dsh-auto-archive",
	SessionManager: "@local/session-manager", SessionTools: "dsh-session-tools",
}

// Installation is one of the plugins in one of DSH's profiles.
type Installation struct {
	// Plugin is forge, auto-archive, session-manager or session-tools.
	Plugin  string `json:"plugin"`
	Package string `json:"package"`
	Profile string `json:"profile"`
	// Reason is Why as an English sentence: what it does behind Keeper's back.
	Reason string          `json:"reason"`
	Why    *wording.Reason `json:"why"`
	// Remove is the command that uninstalls it.
	Remove string `json:"remove"`
}

// Installed looks at every profile that can be read.
func Installed(home layout.Home) (found []Installation, err error) {
	found = []Installation{}
	profiles, err := readProfiles(home)
	for _, profile := range profiles {
		for _, plugin := range []string{Forge, AutoArchive, SessionManager, SessionTools} {
			if name := packages[plugin]; slices.Contains(profile.packages, name) {
				why := wording.New("plugin-" + plugin)
				found = append(found, Installation{plugin, name, profile.name, why.Error(), why, removeCommand(profile.name, name)})
			}
		}
	}
	return found, err
}

// profile is one of DSH's, with its dependencies and bundles.
type profile struct {
	name     string
	packages []string
}

func readProfiles(home layout.Home) (profiles []profile, err error) {
	entries, err := os.ReadDir(home.Join("profiles"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		var manifest struct {
			Dependencies map[string]any
			DSH          struct{ Profile struct{ Bundles []any } }
		}
		_, readErr := fsx.ReadJSON(manifestPath(home, entry.Name()), &manifest)
		err = errors.Join(err, readErr)
		names := slices.Collect(maps.Keys(manifest.Dependencies))
		for _, bundle := range manifest.DSH.Profile.Bundles {
			if name, ok := bundle.(string); ok && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		profiles = append(profiles, profile{entry.Name(), names})
	}
	return profiles, err
}

func manifestPath(home layout.Home, profile string) string {
	return home.Join("profiles", profile, "package.json")
}

// Files lists where the plugins and the profiles may have JSON that Keeper reads.
func Files(home layout.Home, forge ForgeFolder) []string {
	paths := []string{
		forge.Path(ForgeFavorites), forge.Path(ForgeSnapshotPolicy), forge.Path(ForgeDeletePolicy), forge.Path(ForgePurgePolicy),
		AutoArchiveConfigPath(home), home.SessionToolsState(), pendingPath(home),
	}
	profiles, _ := os.ReadDir(home.Join("profiles"))
	for _, profile := range profiles {
		paths = append(paths, manifestPath(home, profile.Name()))
	}
	return paths
}

var plainName = lazy.Regexp(`^[\pL\pN._-]+$`)

// removeCommand is for the user to run. A profile's name that some shell could misread is left for them to fill in.
func removeCommand(profile, name string) string {
	if !plainName().MatchString(profile) {
		profile = "PROFILE"
	}
	return `dsh plugin --profile ` + profile + ` remove "` + name + `"`
}
