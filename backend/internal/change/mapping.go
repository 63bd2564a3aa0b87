package change

import (
	"cmp"

	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/wording"
)

// MappedFolder gives a folder's place on this machine: by the longest mapping that covers it, else other, else the same path.
func MappedFolder(cwd string, folders map[string]string, other string) (string, error) {
	var longest, mapped string
	for from, to := range folders {
		if relative, inside := moves.Below(from, cwd); inside && to != "" && len(from) > len(longest) {
			longest, mapped = from, moves.Join(to, relative)
		}
	}
	if cwd == "" {
		return "", nil
	}
	if mapped = cmp.Or(mapped, other); mapped != "" {
		return RealFolder(mapped)
	}
	if same, err := RealFolder(cwd); err == nil {
		return same, nil
	}
	return "", wording.New("import-unmapped", "path", cwd)
}
