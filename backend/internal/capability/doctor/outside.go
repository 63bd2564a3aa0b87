package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/needs"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// maxNamed keeps a finding readable when a whole store of attachments is gone.
const maxNamed = 5

var attachmentRow = lazy.Regexp(`(?m)^[^#\n]*\b(id|name)["']?:[^#\n]*attachment-`)

// surroundings judges what logs need outside themselves, for one diagnosis of the home.
type surroundings struct {
	*change.State
	doctor  *Doctor
	presets plugins.Presets
	// otherStore says that a patch file may have moved the attachments.
	otherStore bool
	// spares are the attachments that can be put back from a copy, by path.
	spares map[string]*Diagnosis
}

func (d *Doctor) surroundings(current *change.State) *surroundings {
	s := &surroundings{State: current, doctor: d, presets: plugins.Presets{Home: current.Home}, spares: map[string]*Diagnosis{}}
	for _, c := range slices.Backward(current.Conversations) {
		if c.Header.ID != "" && !c.OnlyCopy {
			s.presets.Format, s.presets.Latest = max(s.presets.Format, c.Header.Version), c.Header.Version
		}
	}
	s.otherStore = slices.ContainsFunc(current.Home.PatchFiles(), func(path string) bool {
		text, _ := fsx.ReadText(path)
		return attachmentRow().Match(text)
	})
	return s
}

// lackingPreset gives the conversations whose headers name a preset that is gone. Only the log says whether it chose another.
func (s *surroundings) lackingPreset() []*catalog.Conversation {
	return slices.DeleteFunc(slices.Clone(s.Conversations), func(c *catalog.Conversation) bool {
		absence := s.presets.Lack(c.Header.Preset, c.Format())
		return absence == nil || !absence.Certain || c.IsSubagent()
	})
}

// want is one thing that a conversation lacks, and how it does without.
type want struct {
	logrepair.Fault
	loses *wording.Reason
	// note says that DSH may go on as it is, so that the fix waits until the conversation is named.
	note bool
	fix  func(*outsideFix)
}

// outsideFix is what a repair changes in a log that is sound in itself.
type outsideFix struct {
	needs.Fixes
	// standAlone makes a subagent a conversation.
	standAlone bool
}

func fixOf(wants []want, named bool) outsideFix {
	fix := outsideFix{Fixes: needs.Fixes{Drop: map[needs.Attachment]bool{}, Describe: map[needs.Attachment]needs.Shape{}}}
	for _, want := range wants {
		if named || !want.note {
			want.fix(&fix)
		}
	}
	return fix
}

// wantsOf takes a nil reading for a log that has not been read.
func (s *surroundings) wantsOf(ctx context.Context, c *catalog.Conversation, read *reading) (wants []want) {
	// A parent may lie in a folder that cannot be listed, or be on its way.
	orphan := c.IsOrphan() && s.ListErr == nil && !s.Segments && !s.Unfinished[c.Header.Parent]
	if orphan {
		wants = append(wants, want{
			Fault: logrepair.NewFault("subagent-orphan", "parent", cmp.Or(c.Header.Parent, "?")),
			note:  true, fix: func(fix *outsideFix) { fix.standAlone = true },
		})
	}
	if read == nil {
		return wants
	}
	// A subagent runs on its parent's preset.
	if absence := s.presets.Lack(read.Preset, c.Format()); absence != nil && (orphan || !c.IsSubagent()) {
		wants = append(wants, presetWant(read.Preset, absence, orphan))
	}
	return append(wants, s.attachmentWants(ctx, c, read)...)
}

func presetWant(preset string, absence *plugins.Absence, orphan bool) want {
	values := []string{"preset", preset, "instead", absence.Instead}
	lack := want{
		Fault: logrepair.NewFault("preset-gone", values...), loses: wording.New("preset-gone-loses", values...),
		note: orphan || !absence.Certain, fix: func(fix *outsideFix) { fix.Preset = absence.Instead },
	}
	if absence.Renamed {
		lack.Fault, lack.loses = logrepair.NewFault("preset-renamed", values...), nil
	}
	if !absence.Certain {
		lack.Why = wording.New("preset-unseen", values...)
	}
	if absence.Folder != "" {
		lack.Why.Cause = wording.New("preset-folder-retired", "path", absence.Folder)
	}
	return lack
}

func (d *Doctor) inspect(ctx context.Context, view *catalog.View, a needs.Attachment) needs.Stored {
	path := a.Path(view.Home)
	stored := d.stored.of(ctx, path, func(context.Context, string) needs.Stored { return a.Inspect(view.Home) })
	// Neither permissions nor a drive that comes back show in a stamp.
	if stored.Unknown || stored.Digest == "" {
		d.stored.known.Delete(path)
	}
	return stored
}

func (s *surroundings) attachmentWants(ctx context.Context, c *catalog.Conversation, read *reading) (wants []want) {
	troubled := false
	for a := range read.Cited {
		troubled = troubled || a.Judge(s.doctor.inspect(ctx, s.View, a)) != needs.NoTrouble
	}
	if !troubled {
		return nil
	}
	live := s.doctor.live.of(ctx, c.Log, func(ctx context.Context, path string) []needs.Attachment {
		live, _ := needs.ReadLive(ctx, path)
		return live.Attachments()
	})
	for _, a := range live {
		stored := s.doctor.inspect(ctx, s.View, a)
		trouble := a.Judge(stored)
		why := wording.New("attachment-"+string(trouble), "name", cmp.Or(a.Name, a.Digest[:8]), "path", a.Path(s.Home))
		switch {
		case trouble == needs.Misdescribed:
			wants = append(wants, want{
				Fault: logrepair.Fault{Why: why, Repair: wording.New("attachment-describe-repair")},
				fix:   func(fix *outsideFix) { fix.Describe[a] = stored.Shape },
			})
		case trouble != needs.NoTrouble && !s.findSpare(c, a, stored, why):
			// The model is sent an image's bytes, but only a file's path.
			wants = append(wants, want{
				Fault: logrepair.Fault{Why: why, Repair: wording.New("attachment-drop-repair")}, loses: wording.New("attachment-drop-loses"),
				note: a.IsFile || s.otherStore, fix: func(fix *outsideFix) { fix.Drop[a] = true },
			})
		}
	}
	if len(wants) > maxNamed {
		more := wording.New("attachment-more", "count", strconv.Itoa(len(wants)-maxNamed))
		for i := range wants[maxNamed:] {
			wants[maxNamed+i].Why = more
		}
	}
	return wants
}

// spareInBin finds an attachment that was cleaned up before its conversation came back.
func (s *surroundings) spareInBin(a needs.Attachment) string {
	entries, _ := s.Bin()
	for _, entry := range entries {
		if path := entry.CopyOfAttachment(a.Digest); path != "" {
			return path
		}
	}
	return ""
}

// findSpare makes the attachment a finding of its own if a copy can take its place, which repairs all that cite it.
func (s *surroundings) findSpare(c *catalog.Conversation, a needs.Attachment, stored needs.Stored, why *wording.Reason) bool {
	path := a.Path(s.Home)
	if s.spares[path] == nil {
		spare := cmp.Or(a.Spare(s.Home), s.spareInBin(a))
		if spare == "" {
			return false
		}
		d := &Diagnosis{ID: s.Relative(path), Title: cmp.Or(a.Name, filepath.Base(path)), Path: path}
		d.add(logrepair.Fault{Why: why, Repair: wording.New("attachment-spare-repair", "spare", spare)})
		d.plan = func(item *change.Item, _ bool) {
			planFile(s.State, item, d, change.FileStep{Path: path, Root: s.Home.Attachments(), Expect: stored.Digest, Stream: fsx.From(spare), Mode: 0o600})
			item.AnyState = true
		}
		s.spares[path] = d
	}
	s.spares[path].neededBy = append(s.spares[path].neededBy, c.ID)
	return true
}
