// Package history tells what a conversation did to files, and what versions of a file the conversations have left.
package history

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// Service only reads.
type Service struct{ *change.Engine }

// maxCounted is how many files may have their lines counted when no diffs are asked for.
const maxCounted = 200

// Query names a conversation and, unless Turn is 0, one of its turns.
type Query struct {
	ID   string `json:"id"`
	Turn int    `json:"turn"`
	// Path leaves out every other file.
	Path  string `json:"path"`
	Diffs bool   `json:"diffs"`
}

// Changes is the answer to a Query.
type Changes struct {
	Files []File `json:"files"`
	// Remarks say what is not covered.
	Remarks []*wording.Reason `json:"remarks"`
}

// File is the net change of one file or link.
type File struct {
	Path string `json:"path"`
	// Change is added, modified or removed.
	Change string `json:"change"`
	Turns  []int  `json:"turns"`
	// Name is its path within the workspace, if it lies there.
	Name string `json:"name"`
	Link bool   `json:"link"`
	// By has tool, command or both. Sources has any of checkpoint, snapshot and log.
	By      []string `json:"by"`
	Sources []string `json:"sources"`
	// Modes has its permissions before and after, in octal, if they differ.
	Modes []string `json:"modes"`
	// Lines is null where they were not counted or cannot be.
	Lines *Lines  `json:"lines"`
	Diff  *string `json:"diff,omitempty"`
	// Unsure says that someone else may have made it.
	Unsure bool `json:"unsure"`
	// AsBefore says that the file is now as it was before this change, as after a rewind.
	AsBefore bool `json:"asBefore"`
	// Notes say why it has no diff, or why the change may not be just as shown.
	Notes []*wording.Reason `json:"notes"`
}

// Lines counts those of a diff.
type Lines struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// TurnCount is how many files one turn changed.
type TurnCount struct {
	Turn  int `json:"turn"`
	Files int `json:"files"`
}

func (s *Service) find(ctx context.Context, id string) (*change.State, *catalog.Conversation, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, nil, err
	}
	if c := current.Find(id); c != nil {
		return current, c, nil
	}
	return nil, nil, wording.New("not-found", "id", id)
}

// Changes lists what a conversation and its subagents changed, also in turns that were rewound.
func (s *Service) Changes(ctx context.Context, query Query) (Changes, error) {
	answer := Changes{Files: []File{}, Remarks: []*wording.Reason{}}
	current, c, err := s.find(ctx, query.ID)
	if err != nil {
		return answer, err
	}
	var edits []rollback.Edit
	var remarks []*wording.Reason
	if query.Path != "" {
		edits, err = rollback.ChangesTo(ctx, current, c, query.Path)
	} else {
		edits, remarks, err = rollback.Changes(ctx, current, c)
	}
	edits = slices.DeleteFunc(edits, func(edit rollback.Edit) bool { return query.Turn != 0 && edit.Turn != query.Turn })
	if err == nil && len(edits) == 0 && query.Turn != 0 {
		err = requireTurn(ctx, c, query.Turn)
	}
	if err != nil {
		return answer, err
	}
	all := netsOf(edits)
	for _, one := range all {
		if ctx.Err() != nil {
			return answer, ctx.Err()
		}
		file := one.describe()
		if query.Diffs || len(all) <= maxCounted {
			one.compare(&file, query.Diffs)
		}
		answer.Files = append(answer.Files, file)
	}
	answer.Remarks = append(answer.Remarks, remarks...)
	return answer, nil
}

func requireTurn(ctx context.Context, c *catalog.Conversation, turn int) error {
	log, _, err := surface.Read(ctx, c.Log)
	if err == nil {
		_, err = log.Locate(turn, "")
	}
	return err
}

// Counts is the number of files in a conversation's Changes, and in each turn's that has any.
type Counts struct {
	Files int         `json:"files"`
	Turns []TurnCount `json:"turns"`
	Named []TurnFile  `json:"named,omitempty"`
}

// TurnFile is one of the files that a turn changed, with the fields of File.
type TurnFile struct {
	Turn   int    `json:"turn"`
	Path   string `json:"path"`
	Name   string `json:"name"`
	Change string `json:"change"`
}

// Count is quicker than Changes, because it makes no diff. It names up to mostNamed files of each turn.
func (s *Service) Count(ctx context.Context, id string, mostNamed int) (Counts, error) {
	counts := Counts{Turns: []TurnCount{}}
	current, c, err := s.find(ctx, id)
	if err != nil {
		return counts, err
	}
	edits, _, err := rollback.Changes(ctx, current, c)
	byTurn := map[int][]rollback.Edit{}
	for _, edit := range edits {
		byTurn[edit.Turn] = append(byTurn[edit.Turn], edit)
	}
	for turn, own := range byTurn {
		all := netsOf(own)
		if len(all) == 0 || turn == 0 {
			continue
		}
		counts.Turns = append(counts.Turns, TurnCount{turn, len(all)})
		for _, one := range all[:min(len(all), mostNamed)] {
			counts.Named = append(counts.Named, TurnFile{turn, one.edits[0].Path, one.edits[0].Name, one.change()})
		}
	}
	slices.SortFunc(counts.Turns, func(a, b TurnCount) int { return a.Turn - b.Turn })
	slices.SortStableFunc(counts.Named, func(a, b TurnFile) int { return a.Turn - b.Turn })
	counts.Files = len(netsOf(edits))
	return counts, err
}

// net is one path's edits, and what they come to.
type net struct {
	edits         []rollback.Edit
	before, after rollback.Content
	mixed         bool
}

// netsOf leaves out folders, and the files that end as they began.
func netsOf(edits []rollback.Edit) (all []net) {
	for _, own := range rollback.ByPath(edits) {
		after, mixed := rollback.Net(own)
		if one := (net{own, asFile(own[0].Before), asFile(after), mixed}); !one.before.Matches(one.after) {
			all = append(all, one)
		}
	}
	return all
}

// asFile takes a folder for no file.
func asFile(content rollback.Content) rollback.Content {
	if content.Kind == checkpoint.Folder {
		return rollback.Content{}
	}
	return content
}

func (n net) change() string {
	if n.before.Kind == checkpoint.Absent {
		return "added"
	}
	if n.after.Kind == checkpoint.Absent {
		return "removed"
	}
	return "modified"
}

func (n net) describe() File {
	file := File{
		Path: n.edits[0].Path, Name: n.edits[0].Name, Change: n.change(), Notes: []*wording.Reason{},
		Link: cmp.Or(n.after.Kind, n.before.Kind) == checkpoint.Link, Modes: []string{},
		Turns:   distinct(n.edits, func(edit rollback.Edit) int { return edit.Turn }),
		Sources: distinct(n.edits, func(edit rollback.Edit) string { return edit.Source }),
		By: distinct(n.edits, func(edit rollback.Edit) string {
			if edit.ByCommand {
				return "command"
			}
			return "tool"
		}),
	}
	if file.Change == "modified" && n.before.Kind == n.after.Kind {
		file.Modes = rollback.Modes(n.before.Mode, n.after.Mode)
	}
	var unsure *wording.Reason
	for _, edit := range n.edits {
		unsure = cmp.Or(unsure, edit.Unsure)
	}
	file.Unsure, file.AsBefore = unsure != nil, holds(file.Path, n.before)
	if file.note(unsure); n.mixed {
		file.note(wording.New("history-mixed"))
	}
	return file
}

// holds reads a file only if its size leaves that open.
func holds(path string, content rollback.Content) bool {
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() && (content.Kind != checkpoint.File || content.Size > 0 && content.Size != info.Size()) {
		return false
	}
	now, err := present(path)
	return err == nil && filepath.IsAbs(path) && content.Doubt == nil && asFile(now).Matches(content)
}

func (f *File) note(why *wording.Reason) {
	if why != nil {
		f.Notes = append(f.Notes, why)
	}
}

func (n net) compare(file *File, keepDiff bool) {
	diff, why := rollback.Compare(n.before, n.after)
	if file.note(why); keepDiff {
		file.Diff = &diff
	}
	if diff != "" {
		file.Lines = &Lines{Added: strings.Count(diff, "\n+"), Removed: strings.Count(diff, "\n-")}
	}
}

func distinct[T cmp.Ordered](edits []rollback.Edit, of func(rollback.Edit) T) []T {
	values := jsonx.List(edits, of)
	slices.Sort(values)
	return slices.Compact(values)
}
