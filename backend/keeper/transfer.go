package keeper

import (
	"context"
	"path/filepath"

	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// ExportRequest asks for a zip of conversations with their subagents and attachments.
type ExportRequest struct {
	IDs []string `json:"ids,omitempty"`
	// All takes every conversation instead.
	All bool   `json:"all,omitempty"`
	Out string `json:"out"`
	// Replace allows Out to exist.
	Replace bool `json:"replace,omitempty"`
	// WithSnapshots adds them, and whatever else plugins keep in the conversations' folders.
	WithSnapshots bool `json:"withSnapshots,omitempty"`
}

// Export writes a zip, in any state of DSH. With an error, cancelling included, it has written nothing.
func (s *Service) Export(ctx context.Context, request ExportRequest, progress Progress) (change.Plan, error) {
	if request.All {
		request.IDs = nil
	} else if len(request.IDs) == 0 {
		return change.Plan{Items: []change.Result{}}, nil
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	out, err := s.exportPath(request)
	if err != nil {
		return change.Plan{}, err
	}
	current, err := s.FreshState(ctx)
	if err != nil {
		return change.Plan{}, err
	}
	items, err := transfer.Export(ctx, current, transfer.Order{IDs: request.IDs, Out: out, WithSnapshots: request.WithSnapshots}, progress)
	if err != nil {
		return change.Plan{}, err
	}
	plan := change.Plan{Items: change.Results(items)}
	logChange("export", plan.Items, nil)
	return plan, nil
}

func (s *Service) exportPath(request ExportRequest) (string, error) {
	out, err := filepath.Abs(request.Out)
	if err != nil {
		return "", err
	}
	folder, err := change.RealFolder(filepath.Dir(out))
	if err != nil {
		return "", err
	}
	out = filepath.Join(folder, filepath.Base(out))
	for _, owned := range []string{s.home.Sessions(), s.home.Storages()} {
		if owned, err := fsx.RealPath(owned); err == nil && fsx.Confine(owned, out) == nil {
			return "", wording.New("export-into-home", "path", out)
		}
	}
	if fsx.Exists(out) && !request.Replace {
		return "", wording.New("export-exists", "path", out)
	}
	return out, nil
}

// ExportFolder is a folder that the conversations of an export worked in.
type ExportFolder struct {
	Path          string `json:"path"`
	Workspace     string `json:"workspace"`
	Conversations int    `json:"conversations"`
	// Exists says that this machine has a folder at the same path, so that an import need not map it.
	Exists bool `json:"exists"`
}

// ExportFolders lists the folders in an export, for an import's Folders.
func ExportFolders(zip string) ([]ExportFolder, error) {
	folders, err := transfer.Folders(zip)
	return each(folders, func(folder transfer.Folder) ExportFolder { return ExportFolder(folder) }), err
}
