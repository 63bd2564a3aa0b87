package rewind

import (
	"context"
	"os"
	"slices"

	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/wording"
)

// Preview is a rewind's plan with all that its dialog shows.
type Preview struct {
	// Key is for Confirm. It holds whichever files are then ticked.
	Key string `json:"key"`
	// Refusal is null if it can be done, even where there is nothing to do until a file is ticked.
	Refusal *wording.Reason `json:"refusal"`
	// Hides says that the model forgets something, and Turns in how many turns. LaterTurns leaves out the message's own,
	// which the model may have forgotten already.
	Hides      bool `json:"hides"`
	Turns      int  `json:"turns"`
	LaterTurns int  `json:"laterTurns"`
	// Queued is the input still waiting in DSH that is taken back too.
	Queued []transcript.Queued `json:"queued"`
	Files  []File              `json:"files"`
	// Remarks say what it does not cover.
	Remarks []*wording.Reason `json:"remarks"`
}

// File is a project file that was changed after the point.
type File struct {
	Path string `json:"path"`
	// Name is its path within the workspace, if it lies there.
	Name string `json:"name"`
	// Certainty is exact, approximate or impossible.
	Certainty string `json:"certainty"`
	// Kind is file, link or folder. Source is where its old content comes from: checkpoint, snapshot or log.
	Kind   string `json:"kind"`
	Source string `json:"source"`
	// Flags are any of removes, merged, changed, cannot-tell, command and outside.
	Flags   []string        `json:"flags"`
	Why     *wording.Reason `json:"why"`
	Offered bool            `json:"offered"`
	Ticked  bool            `json:"ticked"`
	// Seen is the hash of the content that Diff starts from.
	Seen string `json:"seen"`
	Diff string `json:"diff"`
	// Note tells the changes that Diff cannot show, such as of line endings.
	Note *wording.Reason `json:"note"`
	// Deferred says that both were left out. A preview of this file alone has them.
	Deferred bool `json:"deferred"`
	// Modes has its permissions now and afterwards, in octal, if they differ.
	Modes []string `json:"modes"`
}

// maxDiffs is how many files a dialog may have and still get all their diffs at once.
const maxDiffs = 40

// dialogRequest is a request whose plan can also fill a dialog.
type dialogRequest interface {
	change.Request
	showInDialog()
}

// shown has the plan work out the diffs too, from the very contents that its key covers.
type shown struct{ forDialog bool }

func (s *shown) showInDialog() { s.forDialog = true }

// PreviewDialog plans one of this package's requests for its dialog.
func PreviewDialog(ctx context.Context, engine *change.Engine, request change.Request) (Preview, error) {
	preview := Preview{Queued: []transcript.Queued{}, Files: []File{}, Remarks: []*wording.Reason{}}
	own, isOwn := request.(dialogRequest)
	if !isOwn {
		return preview, wording.New("request-bad", "key", "action", "value", request.Action())
	}
	if own.showInDialog(); len(own.Selected().IDs) == 0 {
		// The Engine would give no item for an empty list, where the plan says what is wrong.
		own.Selected().IDs = nil
	}
	items, _, err := engine.PreviewItems(ctx, request)
	if err != nil {
		return preview, err
	}
	item := items[0]
	if files, ok := item.Details.(Preview); ok {
		preview.Files, preview.Remarks = append(preview.Files, files.Files...), append(preview.Remarks, files.Remarks...)
	}
	if preview.Key = item.Key(); item.Status != change.Planned && !item.Satisfied {
		preview.Refusal = item.Why
	}
	if marker := change.StepOf[*change.Append](item); marker != nil {
		preview.Hides, preview.Turns, preview.LaterTurns = marker.Marker != "", marker.Turns, marker.LaterTurns
		if preview.Queued = transcript.QueuedOf(marker.Queued); marker.Only {
			preview.Remarks = append(preview.Remarks, wording.New("rewind-branch"))
		}
	}
	return preview, nil
}

// planFiles takes the files back to just before the event with the number from, and remarks on what that does not cover.
func planFiles(ctx context.Context, current *change.State, request Request, item *change.Item, from, turn int) (err error) {
	var back *rollback.Rollback
	if request.Rewind.Only {
		back, err = rollback.PlanTurn(ctx, current, item.Conversation, int64(from), turn)
	} else {
		back, err = rollback.Plan(ctx, current, item.Conversation, int64(from))
	}
	if err != nil {
		return err
	}
	request.addFiles(item, back, choice{request.Ticks, request.Rewind.File, request.Rewind.Force})
	return nil
}

// choice is which of a rollback's files a request takes.
type choice struct {
	ticks change.Ticks
	only  string
	force bool
}

func (s shown) addFiles(item *change.Item, back *rollback.Rollback, chosen choice) {
	if chosen.only != "" {
		back.Files = slices.DeleteFunc(back.Files, func(file *rollback.File) bool { return file.Path != chosen.only })
		// They are about other files. This one's doubts are in its own line.
		back.Remarks = nil
	}
	details, ticks := Preview{Remarks: slices.Concat(back.Unread, back.Remarks)}, chosen.ticks
	ticks.Tick = slices.Clone(ticks.Tick)
	item.Remark(details.Remarks...)
	for _, file := range back.Files {
		if s.forDialog {
			details.Files = append(details.Files, fileOf(file, len(back.Files) <= maxDiffs))
		}
		if chosen.force {
			ticks.Tick = append(ticks.Tick, file.Path)
		}
	}
	lines, steps := back.Choose(ticks)
	item.Files, item.Details = lines, details
	item.AddFiles(steps...)
	for _, file := range back.Files {
		if file.Status == change.Skipped && file.Safe && !ticks.Takes(file.Path, true) {
			file.Why = wording.New("rewind-unticked")
		}
	}
}

func fileOf(file *rollback.File, withDiff bool) File {
	flags := []string{}
	if file.Removes && file.Offered {
		flags = append(flags, "removes")
	}
	if file.Merged {
		flags = append(flags, "merged")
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
	line := File{
		Path: file.Path, Name: file.Name, Kind: file.Kind, Source: file.Source, Certainty: file.Fidelity, Flags: flags, Why: file.Why,
		Offered: file.Offered, Ticked: file.Safe, Seen: file.Seen, Modes: []string{},
		Deferred: !withDiff && file.Offered && file.Kind != rollback.KindFolder,
	}
	if withDiff {
		line.Diff, line.Note = file.Diff()
	}
	if info, err := os.Lstat(file.Path); err == nil && file.Offered && file.Step.Exact && !file.Removes && file.Kind != rollback.KindLink {
		line.Modes = rollback.Modes(info.Mode().Perm(), file.Step.Mode)
	}
	return line
}
