package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

// subject is one conversation with all its folders and stray logs. Faults hide each other, so it is repaired in one go.
type subject struct {
	*change.State
	doctor *Doctor
	id     string
	// known are the rows that the list has for it, which go by a folder's name where a header cannot be read.
	known  []*catalog.Conversation
	strays []string
	// home is the folder of the workspace that it belongs in, once it is diagnosed.
	home string
	// damaged says that something is wrong in its own files, and wants what it lacks outside them.
	damaged bool
	wants   []want
	// rivals are copies of its log that hold what the log does not.
	rivals []string
}

func (d *Doctor) subjects(ctx context.Context, around *surroundings) (all []*subject) {
	current := around.State
	byID := map[string]*subject{}
	subjectOf := func(id string) *subject {
		if byID[id] == nil {
			byID[id] = &subject{State: current, doctor: d, id: id}
			all = append(all, byID[id])
			if c := current.Find(id); c != nil {
				byID[id].known = []*catalog.Conversation{c}
			}
		}
		return byID[id]
	}
	for _, c := range current.Conversations {
		fault := faultOf(current, c)
		read, isCurrent := d.readings.peek(c.Log, c.Stamp)
		if !isCurrent {
			read = nil
		}
		damaged := fault != nil && (!c.TooNew() || fault.StopsDSH) || read != nil && !read.isSound(current.Upgraded)
		var wants []want
		var rivals []string
		if !c.TooNew() {
			wants = around.wantsOf(ctx, c, read)
		}
		if !damaged && read != nil {
			rivals = d.rivalsOf(ctx, c)
		}
		if !damaged && len(wants)+len(rivals) == 0 {
			continue
		}
		id := c.ID
		if c.Header.ID == "" && c.Log != "" {
			id = cmp.Or(d.examine(ctx, c.Log, current.Upgraded).ID(), id)
		}
		subject := subjectOf(id)
		subject.damaged, subject.wants, subject.rivals = subject.damaged || damaged, append(subject.wants, wants...), rivals
		if id != c.ID {
			subject.known = append(subject.known, c)
		}
	}
	for _, file := range current.LooseFiles {
		if sessionlog.HasLogSuffix(filepath.Base(file)) {
			subject := subjectOf(cmp.Or(d.examine(ctx, file, current.Upgraded).ID(), current.Relative(file)))
			subject.damaged, subject.strays = true, append(subject.strays, file)
		}
	}
	return all
}

// rivalsOf finds the copies beside a sound log that are of a later format, or have events that it lacks.
func (d *Doctor) rivalsOf(ctx context.Context, c *catalog.Conversation) []string {
	return slices.DeleteFunc(slices.Clone(c.LogCopies), func(path string) bool {
		log, other := d.examine(ctx, c.Log, false), d.examine(ctx, path, false)
		return other.ID() != c.ID || cmp.Or(other.Fatal, other.Unread) != nil || other.Format < log.Format || other.Format == log.Format && log.Lacks(other) == 0
	})
}

func faultOf(current *change.State, c *catalog.Conversation) *sessionlog.Fault {
	if c.Problem == nil && !current.HasEncodingOf(c.Folder) {
		return &sessionlog.Fault{Why: sessionlog.ErrOtherEncoding.New("path", c.Log), StopsDSH: true}
	}
	return c.Problem
}

func (p *subject) folders() (folders []*catalog.Folder) {
	for _, c := range p.known {
		folders = append(folders, c.Folders()...)
	}
	return folders
}

func (p *subject) logs() (paths []string) {
	for _, folder := range p.folders() {
		if folder.OnlyCopy {
			paths = append(paths, folder.LogCopies...)
		}
		entries, _ := os.ReadDir(folder.Dir)
		for _, entry := range entries {
			if _, isLog := sessionlog.ParseName(entry.Name()); isLog && !entry.IsDir() {
				paths = append(paths, filepath.Join(folder.Dir, entry.Name()))
			}
		}
	}
	return append(paths, p.strays...)
}

// repairs gives what is done about each fault that headers and names show.
var repairs = map[string][]wording.Kind{
	"repair-reframe":      {sessionlog.ErrNotZstd, sessionlog.ErrFirstFrame, sessionlog.ErrDamaged, sessionlog.ErrOtherEncoding, sessionlog.ErrNoHeader},
	"repair-retired-keys": {sessionlog.ErrRetiredKeys},
	"repair-keep-fuller":  {sessionlog.ErrBothEncodings, sessionlog.ErrDuplicate},
	"repair-rename":       {sessionlog.ErrWrongVersion},
	"repair-place":        {sessionlog.ErrMisplaced, errStray},
	"repair-name-copy":    {sessionlog.ErrOnlyCopy},
}

const errStray wording.Kind = "log-stray"

func (d *Diagnosis) addVisible(why *wording.Reason, stopsDSH bool) {
	fault := logrepair.Fault{Why: why}
	for repair, kinds := range repairs {
		if slices.ContainsFunc(kinds, func(kind wording.Kind) bool { return why.Is(kind) }) {
			fault.Repair = wording.New(repair)
		}
	}
	d.add(fault)
	d.StopsDSH = d.StopsDSH || stopsDSH
}

func (p *subject) diagnose(ctx context.Context) *Diagnosis {
	d := &Diagnosis{ID: p.id}
	for _, stray := range p.strays {
		d.Path, d.Title = stray, filepath.Base(stray)
		d.addVisible(errStray.New("path", stray), true)
	}
	for _, c := range slices.Backward(p.known) {
		d.Conversation, d.Title = c, c.Title
		if fault := faultOf(p.State, c); fault != nil || d.Path == "" {
			d.Path = cmp.Or(c.Log, c.Dir)
			if fault != nil {
				d.addVisible(fault.Why, fault.StopsDSH)
			}
		}
	}
	if !p.damaged {
		// Its log is read whole only for a repair, since a home may have hundreds like it.
		p.addWants(ctx, d)
		p.home = homeOf(p.known[0].Header.Cwd, p.known[0].Header.Origin)
		d.plan = func(item *change.Item, named bool) {
			if fix, err := p.fixWith(ctx, p.rivalsIf(named)); !item.Refuse(err) {
				p.takeOut(item, d)
				fix.bringIn(ctx, item, named)
			}
		}
		return d
	}
	reports := p.examineAll(ctx, nil)
	if why := p.outOfReach(reports); why != nil {
		d.Causes, d.Repairs = wording.WithNew(d.Causes, why), nil
		return d
	}
	fix, err := p.planRepair(ctx, reports)
	if err == nil && fix.logs[0].Left != nil {
		// It stays where Keeper can still show it, and a later DSH may yet take it, unless it keeps DSH from starting.
		if err = fix.logs[0].Left; !d.StopsDSH {
			d.Causes, d.Repairs = wording.WithNew(d.Causes, fix.logs[0].Left), nil
			return d
		}
	}
	if err != nil {
		d.Causes = wording.WithNew(d.Causes, wording.Of(err))
		d.Repairs, d.Loses = []*wording.Reason{wording.New("repair-set-aside")}, wording.New("repair-set-aside-loses")
		d.plan = func(item *change.Item, _ bool) { p.takeOut(item, d) }
		return d
	}
	fix.describe(d)
	p.rivals = nil
	p.addWants(ctx, d)
	if unknown := fix.logs[0].Unknown; len(unknown) > 0 {
		d.addNote(logrepair.NewFault("mend-unknown", "path", fix.logs[0].Path, "types", strings.Join(unknown, ", ")))
	}
	d.plan = func(item *change.Item, named bool) {
		p.takeOut(item, d)
		fix.bringIn(ctx, item, named)
	}
	return d
}

// addWants adds what it lacks outside its log, the notes last.
func (p *subject) addWants(ctx context.Context, d *Diagnosis) {
	for _, want := range p.wants {
		if !want.note {
			d.add(want.Fault)
			d.lose(want.loses)
		}
	}
	for _, want := range p.wants {
		if want.note {
			d.addNote(want.Fault)
			d.lose(want.loses)
		}
	}
	for _, rival := range p.rivals {
		d.addNote(logrepair.Fault{Why: wording.New("log-rival-copy", "path", rival), Repair: wording.New("repair-keep-fuller")})
	}
	if len(p.rivals) > 0 {
		if fix, err := p.fixWith(ctx, p.rivals); err == nil && fix.leftOut > 0 {
			d.lose(wording.New("repair-loses-copy", "count", strconv.Itoa(fix.leftOut)))
		}
	}
}

func (p *subject) rivalsIf(named bool) []string {
	if named {
		return p.rivals
	}
	return nil
}

func (p *subject) examineAll(ctx context.Context, further []string) (reports []*logrepair.Report) {
	for _, log := range append(p.logs(), further...) {
		reports = append(reports, p.doctor.examine(ctx, log, p.Upgraded))
	}
	return reports
}

func (p *subject) fixWith(ctx context.Context, further []string) (*fix, error) {
	reports := p.examineAll(ctx, further)
	if why := p.outOfReach(reports); why != nil {
		return nil, why
	}
	return p.planRepair(ctx, reports)
}

// outOfReach says why Keeper should not touch it: what it cannot read may be sound.
func (p *subject) outOfReach(reports []*logrepair.Report) *wording.Reason {
	for _, folder := range p.folders() {
		if folder.Fault != nil && (folder.Fault.Unreadable || folder.TooNew()) {
			return folder.Fault.Why
		}
		if err := p.GuardPath(folder.Dir); err != nil {
			return wording.Of(err)
		}
	}
	for _, report := range reports {
		if report.Unread != nil {
			return report.Unread
		}
	}
	return nil
}
