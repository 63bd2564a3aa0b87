// Package checkpoints takes checkpoints by a home's settings, shows their space, and cleans them.
package checkpoints

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Service is the checkpoints of one home.
type Service struct {
	*change.Engine
	// lookedAt is when this process last asked whether cleaning is due.
	lookedAt atomic.Int64
}

// Take records a folder now, and keeps that checkpoint for as long as the settings allow.
func (s *Service) Take(ctx context.Context, path string) (checkpoint.Taken, error) {
	taken, err := s.take(ctx, path, true)
	if err == nil && taken.Bytes > 0 {
		s.logFailure(s.TidyIfDue(ctx))
	}
	return taken, err
}

// ForBridge is what the bridge reads: a checkpoint, or why there is none.
type ForBridge struct {
	*checkpoint.Taken
	Missing *wording.Reason `json:"missing,omitempty"`
}

// TakeForBridge takes one that lasts only if a span names it.
func (s *Service) TakeForBridge(ctx context.Context, path string) ForBridge {
	taken, err := s.take(ctx, path, false)
	if err != nil {
		return ForBridge{Missing: wording.Of(err)}
	}
	return ForBridge{Taken: &taken}
}

func (s *Service) take(ctx context.Context, path string, byHand bool) (checkpoint.Taken, error) {
	root, err := change.RealFolder(path)
	if err != nil {
		return checkpoint.Taken{}, err
	}
	// Files that cannot be read leave checkpoints on, as they do snapshots.
	settings, _ := state.ReadSettings(s.Layout())
	relinks, _ := state.ReadRelinks(s.Layout())
	if why := whyOff(&settings, relinks, root); why != nil {
		return checkpoint.Taken{}, why
	}
	limits := checkpoint.UsualLimits(int64(settings.SnapshotLimitMiB) << 20)
	return checkpoint.Take(ctx, s.Layout(), checkpoint.Request{Root: root, Limits: limits, Relinks: relinks, ByHand: byHand})
}

func whyOff(settings *state.Settings, relinks moves.History, root string) *wording.Reason {
	switch {
	case !settings.Checkpoints || settings.SnapshotLimitMiB == 0:
		return wording.New("checkpoint-off")
	case slices.ContainsFunc(settings.CheckpointsOffIn, names(relinks, root)):
		return wording.New("checkpoint-off-here", "path", root)
	}
	return nil
}

// names gives the test of whether an entry of the setting means this folder, under its present path or an earlier one.
func names(relinks moves.History, root string) func(entry string) bool {
	return func(entry string) bool {
		// Explorer's "Copy as path" adds quotes.
		entry = strings.Trim(entry, `"`)
		return filepath.IsAbs(entry) && slices.ContainsFunc([]string{entry, relinks.Locate(entry, 0)}, func(path string) bool {
			below, inside := moves.Below(root, fsx.Resolve(path))
			return inside && below == ""
		})
	}
}

// SwitchOn switches one workspace's checkpoints on or off. Those that it has stay.
func (s *Service) SwitchOn(ctx context.Context, path string, on bool) error {
	root, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	defer s.Catalog.Invalidate()
	return s.Locked(ctx, func() error {
		settings, err := state.ReadSettings(s.Layout())
		if err != nil {
			return err
		}
		relinks, _ := state.ReadRelinks(s.Layout())
		off := slices.DeleteFunc(append([]string{}, settings.CheckpointsOffIn...), names(relinks, fsx.Resolve(root)))
		if !on {
			off = append(off, fsx.Resolve(root))
		}
		text, _ := json.Marshal(off)
		return state.SetSetting(s.Layout(), "checkpointsOffIn", string(text))
	})
}

// Workspace is the state of one folder's checkpoints.
type Workspace struct {
	Path string `json:"path"`
	// Title is null for a folder that is not one of DSH's workspaces.
	Title *string `json:"title"`
	On    bool    `json:"on"`
	Bytes int64   `json:"bytes"`
	// Checkpoints counts the different ones that turns or the user have.
	Checkpoints int    `json:"checkpoints"`
	LastAt      *int64 `json:"lastAt"`
	// Why says why it has none, or why the last one was not taken.
	Why *wording.Reason `json:"why"`
}

// Workspaces lists DSH's workspaces and every other folder with checkpoints, the largest first.
func (s *Service) Workspaces(ctx context.Context) ([]Workspace, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	relinks, _ := state.ReadRelinks(s.Layout())
	spans, _ := checkpoint.Spans(s.Layout(), 0)
	rows := []Workspace{}
	rowOf := func(path string) *Workspace {
		at := slices.IndexFunc(rows, func(row Workspace) bool { return row.Path == path })
		if at < 0 {
			at, rows = len(rows), append(rows, Workspace{Path: path})
		}
		return &rows[at]
	}
	for _, workspace := range view.Registry.Workspaces {
		rowOf(workspace.Path).Title = jsonx.OrNull(workspace.Title)
	}
	for _, store := range checkpoint.Workspaces(s.Layout()) {
		row := rowOf(s.folderOf(store, relinks))
		row.Bytes, row.Checkpoints = row.Bytes+store.Bytes(), row.Checkpoints+count(store, spans)
		row.LastAt, row.Why = jsonx.OrNull(store.Latest().At), cmp.Or(wording.Of(store.Err), store.Refusal)
	}
	// Only the bridge knows of a checkpoint that came too late, or of a program that did not start.
	latest := map[string]*wording.Reason{}
	for _, span := range spans {
		latest[relinks.Locate(span.Cwd, span.From)] = span.Missing
	}
	for i := range rows {
		row := &rows[i]
		off := whyOff(&view.Settings, relinks, row.Path)
		row.On, row.Why = off == nil, cmp.Or(off, row.Why)
		if row.Why == nil && row.Checkpoints == 0 {
			row.Why = cmp.Or(latest[row.Path], wording.New("checkpoint-none-yet"))
		}
	}
	slices.SortStableFunc(rows, func(a, b Workspace) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path)) })
	return rows, nil
}

// folderOf gives the store's own folder if its record does not name the workspace.
func (s *Service) folderOf(store *checkpoint.Workspace, relinks moves.History) string {
	return cmp.Or(store.Folder(relinks), filepath.Join(checkpoint.Dir(s.Layout()), store.Store))
}

func count(store *checkpoint.Workspace, spans []*checkpoint.Span) int {
	seen := map[checkpoint.Sum]bool{}
	for _, one := range store.Checkpoints {
		seen[one.Checkpoint] = true
	}
	for _, span := range spans {
		if span.Store == store.Store {
			seen[span.Before], seen[span.After] = true, true
		}
	}
	delete(seen, checkpoint.Sum{})
	return len(seen)
}

func (s *Service) logFailure(err error) {
	if err != nil {
		s.User.Log.Error("checkpoints", "error", err)
	}
}
