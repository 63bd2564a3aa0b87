package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/config"
)

// disk is all that a fixture has on disk at one moment: its home, its projects and its user's folder, by path.
type disk map[string]node

type node struct {
	isDir    bool
	data     string
	modified time.Time
	// isOpen marks credentials that other users may read, which stops DSH.
	isOpen bool
}

func (f *fixture) root() string { return filepath.Dir(f.home.Dir) }

func (f *fixture) readDisk() disk {
	found := disk{}
	for _, root := range []string{f.root(), f.user} {
		require.NoError(f.t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			// A lock holds nothing, and ends with its process.
			if err != nil || path == root || strings.HasSuffix(path, ".lock") {
				return err
			}
			info, err := entry.Info()
			if err != nil {
				return err
			}
			var data []byte
			if !entry.IsDir() {
				data, err = os.ReadFile(path)
			}
			isOpen := entry.Name() == config.CredentialsName && info.Mode()&0o077 != 0 && runtime.GOOS != "windows"
			found[path] = node{entry.IsDir(), string(data), info.ModTime(), isOpen}
			return err
		}))
	}
	return found
}

// putDisk changes the disk from one moment's content to another's.
func (f *fixture) putDisk(from, to disk) {
	for path, old := range from {
		if wanted, stays := to[path]; !stays || wanted.isDir != old.isDir {
			require.NoError(f.t, os.RemoveAll(path))
		}
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(to)), func(path string) bool { return to[path] == from[path] })
	for _, path := range paths {
		if to[path].isDir {
			require.NoError(f.t, os.MkdirAll(path, 0o700))
		} else {
			require.NoError(f.t, os.WriteFile(path, []byte(to[path].data), 0o600))
		}
		if to[path].isOpen != from[path].isOpen {
			require.NoError(f.t, os.Chmod(path, map[bool]fs.FileMode{false: 0o600, true: 0o644}[to[path].isOpen]))
		}
	}
	for _, path := range paths {
		require.NoError(f.t, os.Chtimes(path, time.Time{}, to[path].modified))
	}
}

// changedSince lists what was added, rewritten or removed.
func (d disk) changedSince(earlier disk) (paths []string) {
	for path, now := range d {
		if was, existed := earlier[path]; !existed || was.data != now.data || !now.isDir && was != now {
			paths = append(paths, path)
		}
	}
	for path := range earlier {
		if _, exists := d[path]; !exists {
			paths = append(paths, path)
		}
	}
	return paths
}

// halfRemoved is the disk when the removal of a folder has got through every other file.
func (d disk) halfRemoved(folder string) disk {
	half := maps.Clone(d)
	for i, path := range slices.Sorted(maps.Keys(d)) {
		if isBelow(folder, path) && !d[path].isDir && i%2 == 0 {
			delete(half, path)
		}
	}
	return half
}

func isBelow(folder, path string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}

func (d disk) contents() map[string]bool {
	all := map[string]bool{}
	for _, file := range d {
		all[file.data] = true
	}
	return all
}

// gist is a disk as lines that compare equal between two runs of one change: times and random names are masked.
type gist []string

var (
	accidental = regexp.MustCompile(`\b([0-9a-f]{8}(-[0-9a-f-]{27})?|\d{13}|\d{4}-\d\d-\d\d(T[\d:.]+Z|-\d{6}(-\d)?))\b`)
	temporary  = regexp.MustCompile(`\.keeper-\d+\.tmp`)
	// hashLeft may be that of a repaired registry, which has the time in it.
	hashLeft = regexp.MustCompile(`"left": "\w+"`)
	// inTrash has the number that a name gets when a stopped try had reserved it.
	inTrash = regexp.MustCompile(`(Trash/files/[^/]* \*) \d`)
	// Of the empty folders, only those count that a user would be shown or that would pile up.
	countedFolder = regexp.MustCompile(`/home/(sessions|keeper/bin|profiles/node_modules)/|import\.tmp`)
	// The Trash's records are the system's, and auto-archive's history is no part of the changes that it notes.
	// The ledger is written before a change begins, and is as true if the change then stops.
	uncounted = regexp.MustCompile(`/Trash/info/|/keeper/(history|usage)\.json$`)
)

// gister remembers each line, because a sweep sees the same files thousands of times.
type gister map[[2]string]string

func (g gister) of(d disk) (lines gist) {
	for path, file := range d {
		key := [2]string{path, file.data}
		line, known := g[key]
		if !known {
			line = gistLine(filepath.ToSlash(path), file)
			g[key] = line
		}
		if file.isOpen {
			line += " open"
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

var logDecoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))

func gistLine(path string, file node) string {
	name := inTrash.ReplaceAllString(accidental.ReplaceAllString(temporary.ReplaceAllString(path, temporaryGist), "*"), "$1")
	switch {
	case uncounted.MatchString(path), file.isDir && !countedFolder.MatchString(path):
		return ""
	case file.isDir || strings.HasSuffix(name, temporaryGist):
		return name
	case strings.HasSuffix(path, ".zip"):
		return name + " " + fmt.Sprint(strings.Count(file.data, "PK\x01\x02"), " members, ended ", strings.Count(file.data, "PK\x05\x06"))
	}
	text := file.data
	if decoded, err := logDecoder.DecodeAll([]byte(text), nil); err == nil {
		text = string(decoded)
	}
	if strings.HasSuffix(path, "/manifest.json") {
		text, _ = sjson.Delete(text, "refusal")
		text = hashLeft.ReplaceAllString(text, `"left"`)
	}
	if !strings.HasSuffix(path, ".js") {
		text = accidental.ReplaceAllString(text, "*")
	}
	return fmt.Sprintf("%s %.6x", name, sha256.Sum256([]byte(text)))
}

const temporaryGist = ".keeper-*.tmp"

func (g gist) String() string { return strings.Join(g, "\n") }

func (g gist) without(drop func(line string) bool) gist {
	return slices.DeleteFunc(slices.Clone(g), drop)
}

var emptyProject = regexp.MustCompile(`/home/sessions/[^/]*$`)

// afterFailure leaves out a project's folder, which stays empty if it cannot be removed, and what a notice says.
func (g gist) afterFailure(hasNotices bool) gist {
	lines := g.without(emptyProject.MatchString)
	for i, line := range lines {
		if name, _, isQueue := strings.Cut(line, "/queue.json"); isQueue && hasNotices {
			lines[i] = name
		}
	}
	return lines
}

// against shows how it differs from another.
func (g gist) against(other gist) string {
	return fmt.Sprintf("has:\n%s\nlacks:\n%s",
		g.without(func(line string) bool { return slices.Contains(other, line) }),
		other.without(func(line string) bool { return slices.Contains(g, line) }))
}
