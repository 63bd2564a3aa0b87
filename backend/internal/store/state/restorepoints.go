package state

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// The oldest restore points go beyond either limit. A configuration over MaxPointBytes gets none.
const (
	MaxPoints      = 20
	MaxPointBytes  = 2 << 20
	maxPointsBytes = 8 << 20
)

// RestorePoint is a configuration on which DSH started well.
type RestorePoint struct {
	// ID is a digest of the profile and the files.
	ID      string `json:"id"`
	Profile string `json:"profile"`
	// StartedAt is DSH's last start on it, and Evidence how Keeper knows that it went well.
	StartedAt int64  `json:"startedAt"`
	Evidence  string `json:"evidence"`
	// Runtime and Script are the program that started.
	Runtime string `json:"runtime,omitempty"`
	Script  string `json:"script,omitempty"`
	// Files are the home's own and the profile's, by their paths in the home. One that did not exist is left out.
	Files map[string][]byte `json:"files"`
}

// Bytes is the size of its files.
func (p RestorePoint) Bytes() (size int) {
	for _, data := range p.Files {
		size += len(data)
	}
	return size
}

// RestorePointsPath is the file that holds them all.
func RestorePointsPath(home layout.Home) string { return home.Keeper("restore-points.json") }

// ReadRestorePoints gives the latest first.
func ReadRestorePoints(home layout.Home) ([]RestorePoint, error) {
	var file struct{ Points []RestorePoint }
	if _, err := fsx.ReadVersioned(RestorePointsPath(home), formatVersion, &file); err != nil {
		return nil, err
	}
	for _, point := range file.Points {
		if !config.IsFile("profiles/" + point.Profile + "/" + config.ManifestName) {
			return nil, wording.New("points-bad", "path", RestorePointsPath(home))
		}
	}
	return file.Points, nil
}

// KeepRestorePoint adds one, or notes the new start of one with the same id.
func KeepRestorePoint(ctx context.Context, home layout.Home, point RestorePoint) error {
	return WithLock(ctx, home, "restore-points.lock", func() error {
		points, err := ReadRestorePoints(home)
		isSame := func(other RestorePoint) bool { return other.ID == point.ID }
		if at := slices.IndexFunc(points, isSame); err != nil || at >= 0 && points[at].StartedAt == point.StartedAt {
			return err
		}
		points = slices.Insert(slices.DeleteFunc(points, isSame), 0, point)
		count, size := 0, 0
		for ; count < min(len(points), MaxPoints) && size+points[count].Bytes() <= maxPointsBytes; count++ {
			size += points[count].Bytes()
		}
		return editDocument(home.Writer, RestorePointsPath(home), map[string]any{"points": points[:count]})
	})
}
