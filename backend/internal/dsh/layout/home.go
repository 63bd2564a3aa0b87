// Package layout knows where things are in a DSH home, and how DSH spells their names.
package layout

import (
	"os"
	"path/filepath"
	"strings"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// Home is a DSH home.
type Home struct {
	// Dir is absolute, with links unresolved.
	Dir string
	// Writer makes every change on this home's behalf, also in its projects, its backups and the system's bin.
	Writer fsx.Writer
}

// Resolve applies DSH's rule: the configured path, else $DSH_HOME unless blank, else ~/.dsh.
func Resolve(configured string) (Home, error) {
	path := configured
	if path == "" {
		path = os.Getenv("DSH_HOME")
	}
	if strings.TrimSpace(path) == "" {
		path = "~/.dsh"
	}
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		user, err := os.UserHomeDir()
		if err != nil {
			return Home{}, err
		}
		path = filepath.Join(user, path[min(2, len(path)):])
	}
	path, err := filepath.Abs(path)
	return Home{Dir: path}, err
}

// ErrHomeMissing says that there is no such folder.
const ErrHomeMissing wording.Kind = "home-missing"

// Join gives a path inside the home.
func (h Home) Join(names ...string) string {
	return filepath.Join(h.Dir, filepath.Join(names...))
}

// Sessions is the root of all conversations' folders.
func (h Home) Sessions() string { return h.Join("sessions") }

// Segments exists when DSH keeps conversations in SQLite, which makes the logs stale.
func (h Home) Segments() string { return h.Join("sessions", ".segments") }

// Storages holds the registry, the schedule and the cache.
func (h Home) Storages() string { return h.Join("storages") }

// Registry is the file of workspaces and of archived and pinned ids.
func (h Home) Registry() string { return h.Join("storages", "workspace.json") }

// Schedule is the file of scheduled tasks.
func (h Home) Schedule() string { return h.Join("storages", "schedule.json") }

// CacheFile is the older projection cache, with all records in one file.
func (h Home) CacheFile() string { return h.Join("storages", "session_projcache.json") }

// CacheFolder is the newer projection cache, with a file for each record.
func (h Home) CacheFolder() string { return h.Join("storages", "session_projcache", "sessions") }

// Attachments is the root of the images and files that logs cite.
func (h Home) Attachments() string { return h.Join("attachments", "v1") }

var attachmentPlace = lazy.Regexp(`^attachments/v1/(?:(?:file-)?objects/[0-9a-f]{2}/([0-9a-f]{64})|files/[0-9a-f]{2}/([0-9a-f]{64})/[^/]+)$`)

// AttachmentDigest gives the SHA-256 by which logs cite the file at this place in a home, or "" if it is no attachment.
func AttachmentDigest(place string) string {
	if !filepath.IsLocal(place) || filepath.ToSlash(filepath.Clean(place)) != place {
		return ""
	}
	return ForeignAttachmentDigest(place)
}

// ForeignAttachmentDigest is the same for another system's home, whose names may be no paths here, as NUL is none on Windows.
func ForeignAttachmentDigest(place string) string {
	match := attachmentPlace().FindStringSubmatch(place)
	if match == nil {
		return ""
	}
	return match[1] + match[2]
}

// PatchName is the name of the files that configure DSH.
const PatchName = "cordis.patch.yml"

// PatchFiles gives where the home and each profile may have one.
func (h Home) PatchFiles() []string {
	paths := []string{h.Join(PatchName)}
	profiles, _ := os.ReadDir(h.Join("profiles"))
	for _, profile := range profiles {
		paths = append(paths, h.Join("profiles", profile.Name(), PatchName))
	}
	return paths
}

// Keeper gives a path inside Keeper's own folder.
func (h Home) Keeper(names ...string) string { return h.Join("keeper", filepath.Join(names...)) }

// DepthOfLogs is the number of names in sessions/PROJECT/ID/LOG.
const DepthOfLogs = 4

// SessionFolder is the only place where DSH accepts a log with this header.
func (h Home) SessionFolder(cwd, id string) string {
	return h.Join("sessions", ProjectKey(cwd), EncodeSegment(id))
}

// IsSessionFolder says whether dir is that folder, by any spelling. A list asks of each, so the usual one is tried first.
func (h Home) IsSessionFolder(dir, cwd, id string) bool {
	const slash = string(filepath.Separator)
	if dir == h.Dir+slash+"sessions"+slash+ProjectKey(cwd)+slash+EncodeSegment(id) {
		return true
	}
	expected := h.SessionFolder(cwd, id)
	return dir == expected || SameFolder(dir, expected)
}

// SessionToolsState is the file of that plugin's locks, bin and moves.
func (h Home) SessionToolsState() string { return h.Join("session-tools", "state.json") }

// IsProject says whether DSH takes a folder of this name under sessions/ for a project.
func IsProject(name string) bool { return name != ".segments" && name != ".creation-locks" }

// SameFolder compares by file identity, so that links, mounts and letter case do not matter. Both must exist.
func SameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
