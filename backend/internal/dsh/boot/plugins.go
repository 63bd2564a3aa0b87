package boot

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
)

// fault is a bundle or a row that DSH does not load.
type fault struct {
	*trouble
	// bundle is empty for a row of the user's.
	bundle string
	row    *row
}

const repeatedID = "plugin-repeated"

// checkPlugins takes the bundles first, because a row of the user's may be at fault only beside one of them.
func (p *pass) checkPlugins(profile string) {
	manifest := p.open(p.manifestPath(profile))
	if manifest.err != nil || fsx.IsTooDeep([]byte(manifest.text)) {
		return
	}
	p.checkList(profile, manifest)
	if !p.isStrict() {
		return
	}
	given := map[string]bool{}
	for range maxMends {
		faults := slices.DeleteFunc(p.faultsOf(profile), func(f fault) bool { return given[f.key()] })
		if len(faults) == 0 {
			return
		}
		// An edit moves only the lines below it.
		next := faults[len(faults)-1]
		if at := slices.IndexFunc(faults, func(f fault) bool { return f.bundle != "" }); at >= 0 {
			next = faults[at]
		}
		before := manifest.text + p.open(p.patchPath(profile)).text + p.open(p.patchPath("")).text
		p.switchOff(next, manifest)
		given[next.key()] = before == manifest.text+p.open(p.patchPath(profile)).text+p.open(p.patchPath("")).text
	}
}

func (f fault) key() string {
	if f.bundle != "" {
		return f.bundle
	}
	return strings.Join([]string{f.row.path, f.row.id, f.row.name, f.code}, "\n")
}

// checkList finds a bundle that is listed twice, and one of DSH's own that a profile cannot do without.
func (p *pass) checkList(profile string, manifest *file) {
	var once []string
	for _, name := range manifest.bundles() {
		if !slices.Contains(once, name) {
			once = append(once, name)
		} else if !p.later && (name == baseBundle || name == webBundle || p.inserts(profile, name)) {
			p.report(manifest.path, manifest.lineOfBundle(name), "bundle-twice", "bundle-twice-repair", "plugin", name)
			defer func() { manifest.setBundles(firstOfEach(manifest.bundles())) }()
		}
	}
	if !isMain(profile) || manifest.old == nil {
		return
	}
	// Another bundle may take the place of one.
	for at, needed := range [][2]string{{baseBundle, "agent-loop"}, {webBundle, "webserver"}} {
		if !slices.Contains(once, needed[0]) && p.compose(profile).byID[needed[1]] == nil && !slices.ContainsFunc(once, isOtherInBox) {
			p.report(manifest.path, manifest.lineOfBundle(needed[0]), "bundle-lacking", "bundle-lacking-repair", "plugin", needed[0])
			manifest.setBundles(slices.Insert(manifest.bundles(), min(at, len(manifest.bundles())), needed[0]))
		}
	}
}

func isOtherInBox(name string) bool {
	return strings.HasPrefix(name, dshScope) && name != baseBundle && name != webBundle
}

func firstOfEach(names []string) (once []string) {
	for _, name := range names {
		if !slices.Contains(once, name) {
			once = append(once, name)
		}
	}
	return once
}

func (p *pass) inserts(profile, bundle string) bool {
	return slices.ContainsFunc(p.compose(profile).rows, func(r *row) bool { return r.bundle == bundle && r.id != "" })
}

func (p *pass) faultsOf(profile string) (faults []fault) {
	c, dir := p.compose(profile), filepath.Dir(p.manifestPath(profile))
	for _, name := range slices.Sorted(maps.Keys(c.refused)) {
		faults = append(faults, fault{trouble: c.refused[name], bundle: name})
	}
	// A row of the home's is for the profiles in which people work, and need not suit the others.
	counts := func(r *row) bool { return !r.inBox && (isMain(profile) || r.path != p.patchPath("")) }
	seen := map[string]bool{}
	for _, r := range c.rows {
		// Switching it off would not help. A later DSH lets the last one win.
		if seen[r.id] && !p.later && counts(r) {
			faults = append(faults, fault{troubleOf(repeatedID, "id", r.id), r.bundle, r})
		}
		seen[r.id] = r.id != ""
	}
	walk(c.rows, func(r *row) bool {
		if isTruthy(r.disabled()) || !counts(r) || valueOf(r.node, "name").Tag == "!!js" {
			return r.inBox && !isTruthy(r.disabled())
		}
		isRepeated := slices.ContainsFunc(faults, func(f fault) bool { return f.row == r })
		if found := p.judgePlugin(r.name, dir, p.baseOf(r, dir)); found != nil && !isRepeated {
			faults = append(faults, fault{found, r.bundle, r})
		}
		return true
	})
	slices.SortStableFunc(faults, func(a, b fault) int { return cmp.Compare(a.line(), b.line()) })
	return faults
}

func (f fault) line() int {
	if f.row == nil {
		return 0
	}
	return f.row.node.Line
}

// baseOf gives the folder from which a row's relative name counts. Where Keeper is not sure of the DSH, either will do.
func (p *pass) baseOf(r *row, profileDir string) string {
	if beside := filepath.Dir(r.path); p.later || !p.isFirstRelease() && !isGone(fileOf(r.name, beside)) {
		return beside
	}
	return profileDir
}

func (p *pass) switchOff(f fault, manifest *file) {
	if f.bundle != "" {
		values := append([]string{"plugin", f.bundle}, f.values...)
		p.report(manifest.path, manifest.lineOfBundle(f.bundle), f.code, "bundle-off-repair", values...).lose("plugin-off-loses")
		manifest.switchBundle(f.bundle, false)
		return
	}
	values := append([]string{"plugin", config.MaskName(cmp.Or(f.row.name, f.row.id))}, f.values...)
	at := f.row.switchAt
	if at.bundle != "" || f.code == repeatedID {
		at = f.row.place
	}
	patch := p.open(at.path)
	if f.code != repeatedID && patch.switchRow(at.node, f.row.id, false) {
		p.report(at.path, at.node.Line, f.code, "row-off-repair", values...).lose("plugin-off-loses")
		return
	}
	lines := config.Lines(patch.text)
	for _, start := range wholeEntries(lines, enclosing(lines, at.node.Line-1)) {
		if text := commentedOut(lines, start, blockEnd(lines, start)); judgePatch(text) == nil {
			patch.text = text
			p.needsList(patch)
			break
		}
	}
	p.report(at.path, at.node.Line, f.code, "yaml-entry-off-repair", values...).lose("patch-off-loses")
}
