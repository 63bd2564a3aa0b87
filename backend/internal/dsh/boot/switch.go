package boot

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/wording"
)

// ownRow is the id of Keeper's bridge, which has its own way in and out.
const ownRow = "dsh-keeper-bridge"

// Plugin is a bundle that did not come with DSH, or a row that the user inserted.
type Plugin struct {
	// ID is its profile, or "home", and then a slash and the bundle's name or the row's id.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Profile is empty for a row of the home's own patch file, which every profile loads.
	Profile string `json:"profile"`
	// Path is the file that lists it.
	Path string `json:"path"`
	On   bool   `json:"on"`

	row *row
}

// Plugins lists them in the order in which DSH takes them, and the home's own last.
func (s Setup) Plugins() []Plugin { return s.pass().plugins() }

func (p *pass) plugins() []Plugin {
	all, ofHome := []Plugin{}, []Plugin{}
	for _, profile := range p.profiles() {
		manifest := p.open(p.manifestPath(profile))
		for _, name := range manifest.allBundles() {
			if on := slices.Contains(manifest.bundles(), name); !on || !isShipped(name) {
				all = append(all, Plugin{ID: profile + "/" + name, Name: name, Profile: profile, Path: manifest.path, On: on})
			}
		}
		takesHome := isMain(profile) && len(ofHome) == 0
		walk(p.compose(profile).rows, func(r *row) bool {
			// An expression may go either way.
			on := !isTruthy(r.disabled()) || r.disabled().Tag == "!!js"
			plugin := Plugin{Name: config.MaskName(cmp.Or(r.name, r.id)), Path: r.path, On: on, row: r}
			switch name := cmp.Or(r.id, plugin.Name); {
			case r.bundle != "" || r.id == ownRow || r.isGroup && on:
			case r.path != p.patchPath(""):
				plugin.ID, plugin.Profile = profile+"/"+name, profile
				all = append(all, plugin)
			case takesHome:
				plugin.ID = "home/" + name
				ofHome = append(ofHome, plugin)
			}
			return on
		})
	}
	all = append(all, ofHome...)
	counts := map[string]int{}
	for i, plugin := range all {
		if counts[plugin.ID]++; counts[plugin.ID] > 1 {
			all[i].ID += "#" + strconv.Itoa(counts[plugin.ID])
		}
	}
	return all
}

func isShipped(bundle string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(templates)), func(names []string) bool { return slices.Contains(names, bundle) })
}

// Switch gives the edits that switch these plugins on or off.
func (s Setup) Switch(on bool, ids ...string) (edits []config.Edit, err error) {
	p := s.pass()
	for _, id := range ids {
		plugins := p.plugins()
		at := slices.IndexFunc(plugins, func(plugin Plugin) bool { return plugin.ID == id })
		if at < 0 {
			return nil, wording.New("plugin-unknown", "id", id)
		}
		plugin := plugins[at]
		f := p.open(plugin.Path)
		if plugin.row != nil {
			f = p.open(plugin.row.switchAt.path)
		}
		before := f.text
		switch {
		case plugin.On == on:
			continue
		case plugin.row == nil:
			f.switchBundle(plugin.Name, on)
		default:
			f.switchRow(plugin.row.switchAt.node, plugin.row.id, on)
		}
		if f.text == before {
			return nil, wording.New("plugin-not-editable", "path", f.path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		f := p.files[path]
		if was, _ := config.Decode(f.old); was != f.text {
			edits = append(edits, *f.edit())
		}
	}
	return edits, nil
}

// switchRow edits the text at a mapping, and leaves the rest as the user wrote it. It says whether it could.
func (f *file) switchRow(mapping *yaml.Node, id string, on bool) bool {
	lines, newline := config.Lines(f.text), config.NewlineOf(f.text)
	offsetOf := func(node *yaml.Node) int {
		offset := len(strings.Join(lines[:node.Line-1], ""))
		for range node.Column - 1 {
			_, size := utf8.DecodeRuneInString(f.text[offset:])
			offset += size
		}
		return offset
	}
	override := "- {id: " + strconv.Quote(id) + ", disabled: true}"
	value, text := valueOf(mapping, "disabled"), f.text
	switch {
	case len(mapping.Content) == 0:
	case on && strings.TrimSpace(lines[mapping.Line-1]) == override:
		text = strings.Join(slices.Delete(lines, mapping.Line-1, mapping.Line), "")
	case on && mapping.Content[1] == value && len(mapping.Content) > 2 && !strings.Contains(text[offsetOf(value):offsetOf(mapping.Content[2])], "#"):
		text = text[:offsetOf(mapping.Content[0])] + text[offsetOf(mapping.Content[2]):]
	case value.Kind == 0:
		added := "disabled: true, "
		if mapping.Style&yaml.FlowStyle == 0 {
			added = "disabled: true" + newline + strings.Repeat(" ", mapping.Content[0].Column-1)
		}
		text = text[:offsetOf(mapping.Content[0])] + added + text[offsetOf(mapping.Content[0]):]
	case value.Style == 0 && value.Anchor == "" && value.Value != "" && strings.HasPrefix(text[offsetOf(value):], value.Value):
		text = text[:offsetOf(value)] + strconv.FormatBool(!on) + text[offsetOf(value)+len(value.Value):]
	case !on && id != "":
		// The row keeps its own condition, for when this entry goes again.
		root, _, _ := config.ParsePatch(text)
		text = config.WithLine(text, strings.Repeat(" ", root.Column-1)+override, newline)
	}
	if text == f.text || judgePatch(text) != nil {
		return false
	}
	f.text = text
	return true
}

// Surface is what a trial needs to know of a profile.
type Surface struct {
	// HasWeb says that it serves DSH's page, or that this cannot be told.
	HasWeb bool
	// Configs has what the user or a bundle has set for a row, by its id.
	Configs map[string]*yaml.Node
	// Files has the file that each of the user's rows names, by that name.
	Files map[string]string
}

// Surface composes a profile.
func (s Setup) Surface(profile string) Surface {
	p := s.pass()
	c := p.compose(profile)
	surface := Surface{Configs: c.configs, Files: map[string]string{}}
	surface.HasWeb = isMain(profile) || slices.Contains(p.bundlesOf(profile), webBundle)
	walk(c.rows, func(r *row) bool {
		if path := fileOf(r.name, p.baseOf(r, filepath.Dir(p.manifestPath(profile)))); r.bundle == "" && path != "" {
			surface.Files[r.name] = path
		}
		return true
	})
	return surface
}
