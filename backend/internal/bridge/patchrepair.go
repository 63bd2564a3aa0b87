package bridge

import (
	"bytes"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// PatchRepair is what stops DSH in a patch file, and the text with which it starts.
type PatchRepair struct {
	Text []byte
	// Empty says that there is no list in it, and Wide that it is UTF-16.
	Empty, Wide bool
	// Missing are the plugin files that enabled rows name and that are gone.
	Missing []string
	// Broken says why none of its rows can stay in effect.
	Broken *wording.Reason
}

// RepairPatch gives nil for a file that DSH starts from. A relative plugin is looked for from each of the bases.
func RepairPatch(path string, bases []string) (*PatchRepair, error) {
	data, err := fsx.ReadFile(path)
	if err != nil {
		return nil, err
	}
	repair := &PatchRepair{Wide: bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))}
	if repair.Wide {
		if data, err = fsx.ReadText(path); err != nil {
			return nil, err
		}
	}
	repair.rebuild(path, string(data), bases)
	if !repair.Wide && bytes.Equal(repair.Text, data) {
		return nil, nil
	}
	return repair, nil
}

func (r *PatchRepair) rebuild(path, whole string, bases []string) {
	text := strings.TrimPrefix(whole, byteOrderMark)
	mark, newline := whole[:len(whole)-len(text)], newlineOf(text)
	list, err := parseList(path, text)
	if r.Empty = err == nil && list.root == nil; r.Empty {
		text = withEmptyList(text, newline)
	} else if err == nil {
		lines, rows := lineWithEnding.FindAllString(text, -1), list.deadRows(bases)
		for _, row := range slices.Backward(rows) {
			r.Missing = append(r.Missing, valueOf(row, "name").Value)
			disable(lines, row, newline)
		}
		text = strings.Join(lines, "")
	}
	if err == nil {
		if list, err = parseList(path, text); err == nil && (list.root == nil || len(list.deadRows(bases)) > 0) {
			err = wording.New("patch-not-editable", "path", path)
		}
	}
	if r.Text = []byte(mark + text); err != nil {
		*r = PatchRepair{Text: []byte(mark + commentedOut(path, whole[len(mark):], newline)), Broken: wording.Of(err)}
	}
}

// commentedOut gives an empty list above the old text, so that a typo can be put right where it is.
func commentedOut(path, text, newline string) string {
	empty := "[]" + newline
	kept := empty + lineWithEnding.ReplaceAllString(text, "# $0")
	// YAML forbids some bytes even in a comment.
	if list, err := parseList(path, kept); err != nil || len(list.entries) > 0 {
		return empty
	}
	return kept
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for at := 0; mapping.Kind == yaml.MappingNode && at+1 < len(mapping.Content); at += 2 {
		if mapping.Content[at].Value == key {
			return mapping.Content[at+1]
		}
	}
	return &yaml.Node{}
}

// mayBeDisabled counts an expression as true, because only DSH can evaluate it.
func mayBeDisabled(row *yaml.Node) bool {
	value := valueOf(row, "disabled")
	return value.Kind != 0 && (value.Tag != "!!bool" || !strings.EqualFold(value.Value, "false"))
}

// deadRows gives the inserted rows whose plugin file is gone, in the order of the text.
func (l patchList) deadRows(bases []string) (dead []*yaml.Node) {
	var visit func(rows *yaml.Node)
	visit = func(rows *yaml.Node) {
		for _, row := range rows.Content {
			id, name := valueOf(row, "id").Value, valueOf(row, "name")
			switchedOff := func(entry *yaml.Node) bool {
				return id != "" && valueOf(entry, "id").Value == id && mayBeDisabled(entry)
			}
			switch {
			case mayBeDisabled(row) || slices.ContainsFunc(l.root.Content, switchedOff):
			case name.Tag == "!!str" && isGone(name.Value, bases):
				dead = append(dead, row)
			case valueOf(row, "group").Value == "true":
				visit(valueOf(row, "config"))
			}
		}
	}
	for _, entry := range l.root.Content {
		visit(valueOf(entry, "insert"))
	}
	return dead
}

// isGone judges paths and file URLs. Only Node can resolve a package's name.
func isGone(name string, bases []string) bool {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" && address.Host == "" {
		if name = address.Path; filepath.VolumeName(strings.TrimPrefix(name, "/")) != "" {
			name = name[1:]
		}
	}
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return !slices.ContainsFunc(bases, func(base string) bool { return fsx.Exists(filepath.Join(base, name)) })
	}
	return (filepath.IsAbs(name) || strings.HasPrefix(name, "/")) && !fsx.Exists(name)
}

// disable edits the text at a row, and leaves the rest as the user wrote it.
func disable(lines []string, row *yaml.Node, newline string) {
	at, cut, added := row.Content[0], 0, "disabled: true, "
	if row.Style&yaml.FlowStyle == 0 {
		added = "disabled: true" + newline + strings.Repeat(" ", at.Column-1)
	}
	if value := valueOf(row, "disabled"); value.Kind != 0 {
		at, cut, added = value, len("false"), "true"
	}
	if at.Line > len(lines) {
		return
	}
	column := 0
	for offset := range lines[at.Line-1] {
		if line := lines[at.Line-1]; column == at.Column-1 {
			lines[at.Line-1] = line[:offset] + added + line[min(offset+cut, len(line)):]
			return
		}
		column++
	}
}
