// Package config knows which files of a home configure DSH, and which of them hold credentials.
// AGENTS.md, skills and presets are the user's own writing, and are not among them.
package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
)

// The names of the files that DSH reads as it starts, besides layout.PatchName.
const (
	SettingsName      = "settings.yaml"
	CredentialsName   = ".credentials.yaml"
	EnvName           = ".env"
	ManifestName      = "package.json"
	CompatibilityName = "compatibility.json"
)

var (
	homeNames = []string{layout.PatchName, SettingsName, CredentialsName, EnvName}
	// installNames are the package manager's, which needs them to install a profile's plugins again.
	installNames = []string{"pnpm-workspace.yaml", "pnpm-lock.yaml", ".npmrc"}
	profileNames = append([]string{ManifestName, layout.PatchName, CompatibilityName}, installNames...)
)

// Profiles names the home's profiles, in order.
func Profiles(home layout.Home) (names []string) {
	entries, _ := os.ReadDir(home.Join("profiles"))
	for _, entry := range entries {
		if info, err := os.Stat(home.Join("profiles", entry.Name())); err == nil && info.IsDir() && entry.Name() != "node_modules" {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Files lists the configuration files that the home has, credentials too, as paths inside it with forward slashes.
func Files(home layout.Home) []string {
	names := slices.Clone(homeNames)
	for _, profile := range Profiles(home) {
		for _, name := range profileNames {
			names = append(names, "profiles/"+profile+"/"+name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Stat(home.Join(name))
		return err != nil || !info.Mode().IsRegular()
	})
}

// IsFile says whether Files could give this name, so that one from a stored copy can be trusted to stay in the home.
func IsFile(name string) bool {
	parts := strings.Split(name, "/")
	if len(parts) != 3 {
		return slices.Contains(homeNames, name)
	}
	profile := parts[1]
	return parts[0] == "profiles" && slices.Contains(profileNames, parts[2]) &&
		filepath.IsLocal(profile) && profile != "." && profile != "node_modules" && !strings.Contains(profile, `\`)
}

// IsCredentials says whether a file of this name or path is made to hold credentials, or is an editor's copy of one.
// Any other configuration file may still hold a key that the user typed there.
func IsCredentials(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasPrefix(name, ".credentials") || name == EnvName || strings.HasPrefix(name, EnvName+".") || name == ".npmrc"
}
