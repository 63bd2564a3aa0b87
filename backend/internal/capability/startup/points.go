package startup

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Point is a configuration on which DSH started well.
type Point struct {
	ID      string `json:"id"`
	Profile string `json:"profile"`
	// StartedAt is DSH's last start on it. Evidence is bridge or conversation.
	StartedAt int64  `json:"startedAt"`
	Evidence  string `json:"evidence"`
	// Changed counts the files that differ from it now.
	Changed int `json:"changed"`
}

// Difference is what has changed since a restore point.
type Difference struct {
	Point Point         `json:"point"`
	Files []ChangedFile `json:"files"`
	// Credentials names the credentials files that were saved since. They are in no restore point.
	Credentials []string `json:"credentials"`
}

// ChangedFile is one file of a Difference.
type ChangedFile struct {
	// Name is its path in the home. Change is added, modified or removed.
	Name   string `json:"name"`
	Change string `json:"change"`
	// Diff is unified, and hides every value that may be a credential.
	Diff string `json:"diff"`
}

// Points lists the restore points, the latest first.
func (s *Service) Points() ([]Point, error) {
	stored, err := state.ReadRestorePoints(s.Layout())
	return jsonx.List(stored, func(point state.RestorePoint) Point {
		// A file that cannot be read is a finding of the check.
		edits, _ := s.editsBackTo(point)
		return describe(point, edits)
	}), err
}

func describe(point state.RestorePoint, edits []config.Edit) Point {
	return Point{ID: point.ID, Profile: point.Profile, StartedAt: point.StartedAt, Evidence: point.Evidence, Changed: len(edits)}
}

// find takes no id for the latest.
func (s *Service) find(id string) (state.RestorePoint, error) {
	points, err := state.ReadRestorePoints(s.Layout())
	switch at := slices.IndexFunc(points, func(point state.RestorePoint) bool { return point.ID == id || id == "" }); {
	case at >= 0:
		return points[at], nil
	case err != nil:
		return state.RestorePoint{}, err
	case id == "":
		return state.RestorePoint{}, wording.New("points-none")
	}
	return state.RestorePoint{}, wording.New("point-unknown", "id", id)
}

// editsBackTo leaves Keeper's bridge as it is.
func (s *Service) editsBackTo(point state.RestorePoint) (edits []config.Edit, err error) {
	present, err := s.read(namesOf(point.Profile))
	if err != nil {
		return nil, err
	}
	for _, name := range namesOf(point.Profile) {
		edit := config.Edit{Path: s.Layout().Join(name), Old: present[name], New: point.Files[name]}
		if name == layout.PatchName && differs(edit) {
			edit.New = bridge.WithPresentBlock(s.Layout(), edit.New, edit.Old)
		}
		if differs(edit) {
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

func differs(edit config.Edit) bool {
	return !bytes.Equal(edit.Old, edit.New) || (edit.Old == nil) != (edit.New == nil)
}

// Since compares the configuration with a restore point, or with no id the latest.
func (s *Service) Since(id string) (Difference, error) {
	point, err := s.find(id)
	if err != nil {
		return Difference{}, err
	}
	edits, err := s.editsBackTo(point)
	difference := Difference{Point: describe(point, edits), Credentials: []string{}}
	difference.Files = jsonx.List(edits, func(back config.Edit) ChangedFile {
		name, _ := filepath.Rel(s.Layout().Dir, back.Path)
		file := ChangedFile{Name: filepath.ToSlash(name), Change: "modified", Diff: maskedDiff(back.New, back.Old, filepath.Ext(name) == ".json")}
		if back.New == nil {
			file.Change = "added"
		} else if back.Old == nil {
			file.Change = "removed"
		}
		return file
	})
	for _, name := range []string{config.CredentialsName, config.EnvName} {
		if changedSince(s.Layout().Join(name), time.UnixMilli(point.StartedAt)) {
			difference.Credentials = append(difference.Credentials, name)
		}
	}
	return difference, err
}

// labelEnd ends the label of an encoding on the first line. Its change would otherwise leave no trace in a diff.
const labelEnd = "\x00"

func maskedDiff(before, after []byte, isManifest bool) string {
	shown := func(data []byte) string {
		text, wide := config.Decode(data)
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(text)
		if wide {
			return "(UTF-16) " + labelEnd + text
		} else if bytes.HasPrefix(data, []byte(config.ByteOrderMark)) {
			return "(BOM) " + labelEnd + text
		}
		return text
	}
	var diff strings.Builder
	for line := range strings.Lines(filecalls.Unified(shown(before), shown(after), udiff.DefaultContextLines)) {
		if line[0] == '@' || line[0] == '\\' {
			diff.WriteString(line)
			continue
		}
		start := max(strings.Index(line, labelEnd), 0) + 1
		diff.WriteString(strings.TrimSuffix(line[:start], labelEnd) + config.MaskLine(config.TrimEnding(line[start:]), isManifest) + "\n")
	}
	return diff.String()
}

// GoBackRequest brings back the files of the restore point with its one id, or with none the latest.
type GoBackRequest struct{ change.Selection }

// Action implements change.Request.
func (GoBackRequest) Action() string { return "go-back" }

// GoBack declares the action.
func (s *Service) GoBack() change.Action {
	return change.Action{Request: &GoBackRequest{}, Plan: change.Typed(s.planGoBack), Traits: editsFiles}
}

func (s *Service) planGoBack(_ context.Context, current *change.State, request GoBackRequest) ([]*change.Item, error) {
	if len(request.IDs) > 1 {
		return nil, wording.New("request-bad", "key", "ids", "value", strings.Join(request.IDs, ", "))
	}
	point, err := s.find(strings.Join(request.IDs, ""))
	if err != nil {
		return nil, err
	}
	item := &change.Item{ID: point.ID, Title: "profiles/" + point.Profile, Action: request.Action(), Status: change.Planned}
	edits, err := s.editsBackTo(point)
	if edits = Mend(s.setupOf(current), item, edits); err == nil && len(edits) == 0 {
		item.Satisfy(wording.New("point-same"))
	}
	if !item.Refuse(err, current.GuardFinished(item.ID)) {
		item.Remark(wording.New("point-goes-back"))
		current.PlanEdits(item, edits...)
	}
	return []*change.Item{item}, nil
}
