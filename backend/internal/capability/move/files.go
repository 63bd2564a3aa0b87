package move

import (
	"cmp"
	"os"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// fileMover plans the project files of all the items of one request.
type fileMover struct {
	ticks change.Ticks
	// arriving gives the source of each file that an earlier item brings, by its destination.
	arriving map[string]string
}

// plan gives the old paths of the files that travel, as the log spells them.
func (m fileMover) plan(item *change.Item, written []change.Written, target string) (travelling []string) {
	root := item.Conversation.RealCwd
	for _, one := range written {
		file := one.Offer(m.ticks)
		item.Files = append(item.Files, file)
		// Where one workspace lies in the other, the file may be there already.
		if _, there := moves.Below(target, file.Path); there {
			file.Withhold(wording.New("move-file-in-place"))
			continue
		}
		relative, _ := moves.Below(root, file.Path)
		to := moves.Join(target, relative)
		info, err := os.Lstat(file.Path)
		if err := cmp.Or(err, fsx.Confine(root, file.Path), m.guardFree(target, file.Path, to)); err != nil {
			file.Withhold(err)
		}
		if file.Status != change.Planned {
			continue
		}
		travelling = append(travelling, moves.Join(item.Conversation.Header.Cwd, relative))
		if m.arriving[to] == "" {
			m.arriving[to] = file.Path
			item.AddFiles(
				change.FileStep{Path: to, Root: target, Stream: fsx.From(file.Path), Mode: info.Mode().Perm()},
				change.FileStep{Path: file.Path, Root: root, Expect: file.Seen, MovedTo: to},
			)
		}
	}
	return travelling
}

func (m fileMover) guardFree(target, from, to string) error {
	if err := fsx.Confine(target, to); err != nil {
		return err
	}
	// Hashing also fails where a file stands in the place of one of its folders.
	if there, err := fsx.Hash(to); there != "" || err != nil || cmp.Or(m.arriving[to], from) != from {
		return wording.New("move-file-taken", "path", to)
	}
	return nil
}

func relativeTo(folder string, paths []string) (relatives []string) {
	for _, path := range paths {
		if relative, inside := moves.Below(folder, path); inside {
			relatives = append(relatives, relative)
		}
	}
	return relatives
}
