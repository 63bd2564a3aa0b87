package boot

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
)

// layer is one patch file of a profile.
type layer struct {
	path string
	root *yaml.Node
	// bundle is empty for a file of the user's. One that is inBox came with DSH.
	bundle string
	inBox  bool
}

// place is a mapping in a layer.
type place struct {
	*layer
	node *yaml.Node
}

// row is a plugin as the layers leave it.
type row struct {
	place
	id, name string
	// switchAt is the last mapping to say whether it is disabled, or else its own.
	switchAt place
	isGroup  bool
	children []*row
}

func (r *row) disabled() *yaml.Node { return valueOf(r.switchAt.node, "disabled") }

// composition is what DSH would load for a profile.
type composition struct {
	rows []*row
	byID map[string]*row
	// configs has the last config that is not DSH's own, by the id that it is for.
	configs map[string]*yaml.Node
	// refused are the bundles that DSH cannot read.
	refused map[string]*trouble
}

func (p *pass) compose(profile string) *composition {
	c := &composition{byID: map[string]*row{}, configs: map[string]*yaml.Node{}, refused: map[string]*trouble{}}
	for _, name := range p.bundlesOf(profile) {
		layers, refusal := p.readBundle(name, filepath.Dir(p.manifestPath(profile)))
		if refusal != nil {
			c.refused[name] = refusal
		}
		for _, layer := range layers {
			c.apply(layer)
		}
	}
	for _, path := range []string{p.patchPath(profile), p.patchPath("")} {
		root, _, _ := config.ParsePatch(p.open(path).text)
		c.apply(&layer{path: path, root: root})
	}
	return c
}

type parsedPatch struct {
	root *yaml.Node
	flaw *config.Flaw
}

// readBundle gives nothing for one of DSH's own that Keeper cannot reach.
func (p *pass) readBundle(name, profileDir string) (layers []*layer, refusal *trouble) {
	dir := lookUp(p.installation, name)
	inBox := strings.HasPrefix(name, dshScope) && dir != ""
	if dir == "" {
		dir = lookUp(profileDir, name)
	}
	if p.installation == "" && strings.HasPrefix(name, dshScope) && (slices.Contains(brought, name) || !isBelow(fsx.Resolve(profileDir), dir)) {
		return nil, nil
	}
	data, err := p.Cache.Read(filepath.Join(dir, config.ManifestName))
	switch {
	case dir == "" || data == nil && err == nil:
		return nil, troubleOf("plugin-gone")
	case err != nil:
		return nil, nil
	case jsonError(string(data)) >= 0:
		return nil, troubleOf("plugin-bad-file", "file", filepath.Join(dir, config.ManifestName))
	}
	declared := p.manifestIn(dir).Get("dsh.bundle.patch")
	if !declared.Exists() || declared.IsArray() && p.isFirstRelease() {
		return nil, troubleOf("plugin-no-bundle")
	}
	for _, patch := range declared.Array() {
		path := filepath.Join(dir, patch.Str)
		parsed, err := through(&p.Cache.patches, path, func(data []byte) parsedPatch {
			text := strings.TrimPrefix(string(data), config.ByteOrderMark)
			root, _, _ := config.ParsePatch(text)
			return parsedPatch{root, judgePatch(text)}
		})
		if isGone(path) {
			return nil, troubleOf("plugin-lacks-file", "file", path)
		} else if err == nil && (parsed.root == nil || parsed.flaw != nil) {
			return nil, troubleOf("plugin-bad-file", "file", path)
		}
		layers = append(layers, &layer{path: path, root: parsed.root, bundle: name, inBox: inBox})
	}
	return layers, nil
}

// apply passes over an entry that matches no row, as DSH does.
func (c *composition) apply(from *layer) {
	for _, entry := range itemsOf(from.root) {
		id, name, settings := valueOf(entry, "id").Value, valueOf(entry, "name").Value, valueOf(entry, "config")
		target := c.byID[id]
		if inserted := valueOf(entry, "insert"); isTruthy(inserted) {
			if id == "" {
				c.rows = append(c.rows, c.rowsOf(from, inserted)...)
			} else if target != nil && target.isGroup {
				target.children = append(target.children, c.rowsOf(from, inserted)...)
			}
			continue
		}
		if settings.Kind != 0 && !from.inBox {
			c.configs[id] = settings
		}
		if target == nil || name != "" && name != target.name {
			continue
		}
		if valueOf(entry, "disabled").Kind != 0 {
			target.switchAt = place{from, entry}
		}
		if settings.Kind != 0 && target.isGroup {
			target.children = c.rowsOf(from, settings)
		}
	}
}

func (c *composition) rowsOf(from *layer, list *yaml.Node) (rows []*row) {
	for _, node := range itemsOf(list) {
		if node.Kind != yaml.MappingNode {
			continue
		}
		r := &row{place: place{from, node}, id: valueOf(node, "id").Value, name: valueOf(node, "name").Value, isGroup: isTruthy(valueOf(node, "group"))}
		if r.switchAt = r.place; r.id != "" {
			c.byID[r.id] = r
		}
		if r.isGroup {
			r.children = c.rowsOf(from, valueOf(node, "config"))
		}
		rows = append(rows, r)
	}
	return rows
}

// walk visits the rows in order, and the children of those for which visit says so.
func walk(rows []*row, visit func(*row) (descend bool)) {
	for _, r := range rows {
		if visit(r) {
			walk(r.children, visit)
		}
	}
}
