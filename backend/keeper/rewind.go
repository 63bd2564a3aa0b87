package keeper

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/wording"
)

// ActionRewind undoes, withdraws or resends in the one conversation that a Request names.
const ActionRewind = change.RewindAction

// MaxAttachmentBytes is the largest file that a Resend takes.
const MaxAttachmentBytes = bridge.MaxAttachmentBytes

type (
	// Rewind says where a rewind goes back to.
	Rewind = change.Rewind
	// Resend is the message that takes the place of the rewound ones.
	Resend = change.Resend
	// Attachment is a file that goes with it.
	Attachment = change.Attachment
)

// RewindPreview is a rewind's plan with all that its dialog shows.
type RewindPreview struct {
	// Key is for Confirm. It holds whichever files are then ticked.
	Key string `json:"key"`
	// Refusal is null if it can be done, even where there is nothing to do until a file is ticked.
	Refusal *Reason `json:"refusal"`
	// Hides says that the model forgets something, and Turns in how many turns. LaterTurns leaves out the message's own,
	// which the model may have forgotten already.
	Hides      bool `json:"hides"`
	Turns      int  `json:"turns"`
	LaterTurns int  `json:"laterTurns"`
	// Queued is the input still waiting in DSH that is taken back too.
	Queued []Queued     `json:"queued"`
	Files  []RewindFile `json:"files"`
	// Remarks say what it does not cover.
	Remarks []*Reason `json:"remarks"`
}

// RewindFile is a project file that was changed after the point.
type RewindFile struct {
	Path string `json:"path"`
	// Name is its path within the workspace, if it lies there.
	Name string `json:"name"`
	// Certainty is exact, approximate or impossible.
	Certainty string `json:"certainty"`
	// Flags are any of removes, changed, cannot-tell, command and outside.
	Flags   []string `json:"flags"`
	Why     *Reason  `json:"why"`
	Offered bool     `json:"offered"`
	Ticked  bool     `json:"ticked"`
	// Seen is the hash of the content that Diff starts from.
	Seen string `json:"seen"`
	Diff string `json:"diff"`
}

// shownKey finds the RewindPreview that a plan fills in as it goes, so that the diffs are those that its key covers.
type shownKey struct{}

// PreviewRewind is Preview for a rewind's dialog.
func (s *Service) PreviewRewind(ctx context.Context, request Request) (RewindPreview, error) {
	preview := RewindPreview{Queued: []Queued{}, Files: []RewindFile{}, Remarks: []*Reason{}}
	request.Action = ActionRewind
	items, _, err := s.engine.Preview(context.WithValue(ctx, shownKey{}, &preview), change.Request(request))
	if err != nil {
		return preview, err
	}
	item := items[0]
	if preview.Key = item.Key(); item.Status != StatusPlanned && !item.Satisfied {
		preview.Refusal = item.Why
	}
	if marker := item.Steps.Append; marker != nil {
		preview.Hides, preview.Turns, preview.LaterTurns = marker.Marker != "", marker.Turns, marker.LaterTurns
		if preview.Queued = transcript.QueuedOf(marker.Queued); marker.Only {
			preview.Remarks = append(preview.Remarks, wording.New("rewind-branch"))
		}
	}
	return preview, nil
}

func (s *Service) rewindPlanners() map[string]change.Planner {
	return map[string]change.Planner{ActionRewind: rewind.Planner{Files: planRollback}.Plan}
}

func planRollback(ctx context.Context, scene *change.Scene, request change.Request, item *change.Item, from int) error {
	back, err := rollback.Plan(ctx, scene, item.Conversation, int64(from))
	if err != nil {
		return err
	}
	remarks := back.Unread
	if back.RanShell {
		remarks = append(remarks, wording.New("rewind-shell"))
	}
	if preview, isShown := ctx.Value(shownKey{}).(*RewindPreview); isShown {
		preview.Files, preview.Remarks = each(back.Files, rewindFileOf), append(preview.Remarks, remarks...)
	}
	for _, remark := range slices.Backward(remarks) {
		item.Why = &Reason{Code: remark.Code, Values: remark.Values, Cause: item.Why}
	}
	if request.Rewind.Force {
		request.Tick = each(back.Files, func(file *rollback.File) string { return file.Path })
	}
	item.Files, item.Steps.Files = back.Choose(request)
	for _, file := range back.Files {
		if file.Status == StatusSkipped && file.Safe {
			file.Why = wording.New("rewind-unticked")
		}
	}
	return nil
}

func rewindFileOf(file *rollback.File) RewindFile {
	flags := []string{}
	if file.Removes && file.Offered {
		flags = append(flags, "removes")
	}
	if file.Conflict != "" {
		flags = append(flags, file.Conflict)
	}
	if file.ByCommand {
		flags = append(flags, "command")
	}
	if file.Outside {
		flags = append(flags, "outside")
	}
	return RewindFile{
		Path: file.Path, Name: file.Name, Certainty: file.Fidelity, Flags: flags, Why: file.Why,
		Offered: file.Offered, Ticked: file.Safe, Seen: file.Seen, Diff: file.Diff(),
	}
}

// undoOfRewind brings back the files. Nothing brings back the model's memory.
func undoOfRewind(items []*change.Item) *Request {
	if len(items) == 0 || items[0].Status != StatusDone || items[0].Steps.Pack == nil {
		return nil
	}
	return &Request{Action: ActionRestore, IDs: []string{items[0].Steps.Pack.Entry}}
}
