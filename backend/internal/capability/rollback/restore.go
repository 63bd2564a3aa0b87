package rollback

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// maxNamed is how many paths a remark names.
const maxNamed = 5

// describe plans one path. It gives nil for one that came and went within the turns, as temporary files do.
func (k *checkpoints) describe(current *change.State, c *catalog.Conversation, t *trail) *File {
	t.inferSteps()
	file := &File{File: &change.File{Path: t.path, Status: change.Skipped}, Name: t.path, Fidelity: Exact, Outside: true}
	root := t.root
	if name, inside := within(k.realRoot(c.Header.Cwd), t.path); inside {
		file.Name, file.Outside, root = filepath.ToSlash(name), false, c.RealCwd
	}
	first, last := t.revisions[0], t.revisions[len(t.revisions)-1]
	if file.Source = first.source(); first.before.Size > 0 {
		file.oldSum = first.before.Sum
	}
	now, err := file.look(current, c, root)
	if err != nil && t.history == nil && first.before.Kind == checkpoint.Absent && last.after.Kind == checkpoint.Absent {
		return nil
	}
	then := t.undo(now, k.rolledBack[fileKey(t.path)])
	file.Already = err == nil && then.Is(now) && cmp.Or(then.Mode, now.Mode) == now.Mode
	if file.Already && t.history == nil && (first.before.Is(last.after) || then.Kind == checkpoint.Folder || last.after.Kind == checkpoint.Folder) {
		return nil
	}
	if err == nil && !file.Already {
		file.Step, err = then.Step(root, t.path, file.Seen)
	}
	file.Kind, file.Removes = kindOf(then.Content, now), then.Kind == checkpoint.Absent
	switch {
	case err != nil:
		if errors.Is(err, checkpoint.ErrDamaged) {
			k.damaged = true
			k.noteMissing(wording.Of(err))
		}
		file.Fidelity, file.Why = Impossible, wording.Of(err)
	case file.Already && then.merged && !now.Is(first.before):
		file.Why = wording.New("checkpoint-nothing-left")
	case file.Already:
		file.Why = wording.New("rollback-already")
	default:
		k.offer(file, t, now, then)
	}
	return file
}

func kindOf(then, now Content) string {
	return cmp.Or(map[checkpoint.Kind]string{checkpoint.Link: KindLink, checkpoint.Folder: KindFolder}[cmp.Or(then.Kind, now.Kind)], KindFile)
}

func (k *checkpoints) offer(file *File, t *trail, now Content, then undone) {
	var unsure, textOnly, merged, unheld *wording.Reason
	for _, r := range t.revisions {
		unsure = cmp.Or(unsure, r.unsure)
	}
	if then.conflict {
		file.Conflict, file.ChangedBy = Changed, k.laterWriter(t)
	}
	conflict := file.conflictReason()
	if unsure != nil {
		file.Conflict = cmp.Or(file.Conflict, CannotTell)
	}
	if file.Merged = then.merged && !then.conflict; file.Merged {
		merged = wording.New("checkpoint-merged")
	}
	if then.textOnly {
		textOnly = wording.New("rollback-text-only")
	}
	if file.Removes && (t.revisions[len(t.revisions)-1].after.isUnread() || k.mayBeOnlyCopy(t)) {
		unheld = wording.New("checkpoint-file-not-held")
	}
	risk := k.riskTo(t, file.Name, now)
	if file.ByCommand = risk.namedBy != nil; then.Doubt != nil || then.textOnly || risk.unproven {
		file.Fidelity = Approximate
	}
	file.Why = sentences(conflict, unsure, merged, unheld, file.outsideReason(), risk.reason(), then.Doubt, textOnly)
	file.Offered, file.Safe = true, file.Conflict == "" && then.Doubt == nil && unheld == nil && !file.ByCommand && !file.Outside
	// Checkpoints say which folders the turns made, so their times of creation are not needed.
	if file.Step.Since = math.MaxInt64; t.travelled || !t.hasCheckpoint() {
		file.Step.Since = k.pointAt
	}
	file.sides = sidesOf(now, then.Content)
}

// listFiles takes out the folders that only come or go with what is in them, and unticks what cannot be done as ticked.
func (r *Rollback) listFiles(files []*File, damaged bool) {
	// A folder that no line would bring back, or take along, needs one of its own.
	offered, safe := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		for dir := filepath.Dir(file.Path); file.Offered && !offered[dir]; dir = filepath.Dir(dir) {
			offered[dir] = true
		}
		for dir := filepath.Dir(file.Path); file.Safe && !safe[dir]; dir = filepath.Dir(dir) {
			safe[dir] = true
		}
	}
	for _, file := range files {
		isSafe := file.Safe
		if damaged && isSafe && file.Source == FromCheckpoint {
			file.Safe, file.Why = false, sentences(wording.New("checkpoint-distrusted"), file.Why)
		}
		if file.Kind == KindFolder && offered[file.Path] && (file.Removes || file.Seen == "" && (safe[file.Path] || !isSafe)) {
			if file.Offered {
				r.folders = append(r.folders, file)
			}
		} else {
			r.Files = append(r.Files, file)
		}
	}
	isSafe := func(file *File) bool { return file.Safe }
	ticked := r.tick(isSafe)
	if r.keepRenamed(ticked) {
		ticked = r.tick(isSafe)
	}
	for _, file := range r.Files {
		if file.Safe = ticked[file.Path] != nil; file.Safe {
			file.Status = change.Planned
		}
	}
}

// tick gives the files and folders that change, by path. A file that something stands in the way of gets the reason.
func (r *Rollback) tick(wanted func(*File) bool) map[string]*File {
	// needed are the folders of the ticked files, and filled those that get a new one.
	ticked, needed, filled := map[string]*File{}, map[string]bool{}, map[string]bool{}
	for _, file := range r.Files {
		if file.Offered && wanted(file) {
			ticked[file.Path] = file
			for dir := filepath.Dir(file.Path); !needed[dir]; dir = filepath.Dir(dir) {
				needed[dir] = true
			}
			for dir := filepath.Dir(file.Path); !file.Removes && !filled[dir]; dir = filepath.Dir(dir) {
				filled[dir] = true
			}
		}
	}
	all := slices.Concat(r.Files, r.folders)
	slices.SortFunc(all, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	for _, folder := range r.folders {
		if needed[folder.Path] {
			ticked[folder.Path] = folder
		}
	}
	untick := func(file *File, why *wording.Reason) {
		if delete(ticked, file.Path); !errors.Is(file.Why, wording.Kind(why.Code)) {
			file.Why = sentences(why, file.Why)
		}
	}
	goes := func(path string) bool { return ticked[path] != nil && ticked[path].Removes }
	for _, file := range slices.Backward(all) {
		if ticked[file.Path] != nil && file.Seen == change.SeenFolder && file.Step.Becomes != change.SeenFolder &&
			(filled[file.Path] || !change.Empties(file.Path, goes)) {
			untick(file, wording.New("checkpoint-folder-in-use"))
		}
	}
	leaving := map[string]bool{}
	for path, file := range ticked {
		leaving[fileKey(path)] = leaving[fileKey(path)] || file.Removes
	}
	for _, file := range all {
		if ticked[file.Path] != nil && file.Step.Exact && file.Seen == "" {
			if obstacle := obstacleTo(file, ticked, leaving); obstacle != "" {
				untick(file, wording.New("checkpoint-in-the-way", "path", obstacle))
			}
		}
	}
	return ticked
}

// withFolders adds a step for each folder that a new file needs and no checkpoint brings, so that an undo removes it again.
func withFolders(steps []change.FileStep) []change.FileStep {
	places := map[string]int{}
	for i, step := range steps {
		places[step.Path] = i
	}
	for _, step := range slices.Clone(steps) {
		for dir := filepath.Dir(step.Path); step.Exact && step.Expect == "" && len(dir) > len(step.Root); dir = filepath.Dir(dir) {
			if at, planned := places[dir]; planned {
				if there := &steps[at]; there.Exact && there.Content == nil && there.Becomes == "" {
					there.Becomes = change.SeenFolder
				}
			} else if seen, _, err := change.Look(step.Root, dir); err == nil && seen == "" {
				places[dir] = len(steps)
				steps = append(steps, change.FileStep{Path: dir, Root: step.Root, Exact: true, Becomes: change.SeenFolder, Since: step.Since})
			}
		}
	}
	return steps
}

// obstacleTo finds a file or link that stays or comes back where a new file needs a folder, or that has its name in another letter case.
func obstacleTo(file *File, ticked map[string]*File, leaving map[string]bool) string {
	var way []string
	for dir := filepath.Dir(file.Path); len(dir) > len(file.Step.Root); dir = filepath.Dir(dir) {
		way = append(way, dir)
	}
	for _, dir := range slices.Backward(way) {
		if back := ticked[dir]; back != nil && !back.Removes && back.Kind != KindFolder {
			return dir
		}
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			if err != nil || ticked[dir] != nil && ticked[dir].Step.Becomes == change.SeenFolder || leaving[fileKey(dir)] {
				return ""
			}
			return dir
		}
	}
	if file.Kind != KindFolder && fsx.Exists(file.Path) && !leaving[fileKey(file.Path)] {
		return file.Path
	}
	return ""
}

// remarks say what is not covered, and what stays.
func (k *checkpoints) remarks() (remarks []*wording.Reason) {
	var latest *span
	for _, s := range k.taken {
		if s.Only == nil && k.diffOf(s.Span).err == nil {
			latest = s
		}
	}
	switch {
	case len(k.uncovered) == 0:
	case latest == nil:
		remarks = append(remarks, wording.New("rewind-shell"))
	default:
		remarks = append(remarks, wording.New("checkpoint-commands-missed", "count", strconv.Itoa(len(k.uncovered)), "command", shown(k.uncovered[0].Command)))
	}
	remarks = append(remarks, k.missing...)
	if len(k.headMoved) > 0 {
		remarks = append(remarks, wording.New("checkpoint-head-moved", "paths", named(k.headMoved)))
	}
	if len(k.gitRemoved) > 0 {
		remarks = append(remarks, wording.New("checkpoint-git-removed", "paths", named(k.gitRemoved)))
	}
	if len(k.gitMade) > 0 {
		remarks = append(remarks, wording.New("checkpoint-git-made", "paths", named(k.gitMade)))
	}
	if len(k.detached) > 0 {
		remarks = append(remarks, wording.New("checkpoint-detached", "command", shown(k.detached[0].Command)))
	}
	if latest == nil {
		return remarks
	}
	// What cannot be read here was not needed for any file.
	gaps, _ := k.readers[latest.Store].Gaps(latest.After)
	var folders, files []string
	for _, gap := range slices.Concat(k.gaps, gaps) {
		if gap.Before.Kind == checkpoint.Excluded || gap.After.Kind == checkpoint.Excluded {
			folders = append(folders, gap.Path+"/")
		} else {
			files = append(files, gap.Path)
		}
	}
	remarks = append(remarks, wording.New("checkpoint-outside"))
	if len(folders) > 0 {
		remarks = append(remarks, wording.New("checkpoint-ignored", "paths", named(folders)))
	}
	if len(files) > 0 {
		remarks = append(remarks, wording.New("checkpoint-left-out", "paths", named(files)))
	}
	return remarks
}

// named lists the first few paths, and counts the rest in a way that needs no words.
func named(paths []string) string {
	seen := map[string]bool{}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
	if len(paths) <= maxNamed {
		return strings.Join(paths, ", ")
	}
	return strings.Join(paths[:maxNamed], ", ") + ", … (+" + strconv.Itoa(len(paths)-maxNamed) + ")"
}
