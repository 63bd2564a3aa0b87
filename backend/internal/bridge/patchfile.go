package bridge

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

const errDamagedMarkers wording.Kind = "bridge-patch-markers"

var emptyListLine = lazy.Regexp(`^\s*(---\s+)?\[\s*\]\s*(#.*)?\s*$`)

// patchFile is the home's cordis.patch.yml. It is the user's, so it is edited as lines, and only checked as YAML.
type patchFile struct {
	path   string
	exists bool
	// mark is the byte order mark, if any. The lines keep their endings, and newline is the first of those.
	mark, newline string
	lines         []string
	// The block is lines[begin:end]. Without one, both are at the end of the file.
	begin, end int
	block      block

	list patchList
	// unreadable is why DSH cannot start from the file as it is.
	unreadable error
}

func readPatch(home layout.Home) (*patchFile, error) {
	data, err := fsx.ReadFile(home.Join(layout.PatchName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, wording.Of(err)
	}
	return parsePatch(home, data)
}

// parsePatch takes nil for no file.
func parsePatch(home layout.Home, data []byte) (*patchFile, error) {
	p := &patchFile{path: home.Join(layout.PatchName), exists: data != nil}
	text, marked := strings.CutPrefix(string(data), config.ByteOrderMark)
	if marked {
		p.mark = config.ByteOrderMark
	}
	if strings.Contains(text, "\x00") || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, wording.New("bridge-patch-encoding", "path", p.path)
	}
	p.newline = config.NewlineOf(text)
	p.lines = config.Lines(text)
	p.list, p.unreadable = parseList(p.path, text)
	if !p.findBlock() {
		return nil, errDamagedMarkers.New("path", p.path, "begin", beginMarker, "end", endMarker)
	}
	return p, nil
}

// findBlock fails on markers that are not one pair, and on a row of ours that no markers enclose.
func (p *patchFile) findBlock() bool {
	begins, ends := p.linesStarting(beginMarker), p.linesStarting(endMarker)
	if len(begins)+len(ends) == 0 {
		p.begin, p.end = len(p.lines), len(p.lines)
		return p.list.ownRows() == 0
	}
	if len(begins) != 1 || len(ends) != 1 || ends[0] < begins[0] {
		return false
	}
	p.begin, p.end = begins[0], ends[0]+1
	p.block = parseBlock(p.lines[p.begin:p.end])
	return p.list.ownRows() <= 1
}

func (p *patchFile) linesStarting(marker string) (found []int) {
	for i, line := range p.lines {
		if strings.HasPrefix(strings.TrimSpace(line), marker) {
			found = append(found, i)
		}
	}
	return found
}

func (p *patchFile) hasBlock() bool { return p.begin < p.end }

func (p *patchFile) blockIsUnaltered() bool {
	return slices.EqualFunc(p.lines[p.begin:p.end], p.block.lines(), func(have, want string) bool {
		return strings.TrimSpace(have) == strings.TrimSpace(want)
	})
}

// with gives the file's text with this block in place of the old one, or else at the end, and the block's own text.
func (p *patchFile) with(b block) (text, blockText string, err error) {
	if p.unreadable != nil {
		return "", "", p.unreadable
	}
	if !p.exists && fsx.IsLink(p.path) {
		return "", "", wording.New("bridge-patch-dangling", "path", p.path)
	}
	before, indent := slices.Clone(p.lines[:p.begin]), ""
	switch root := p.list.root; {
	case root == nil:
	case root.Style&yaml.FlowStyle == 0:
		indent = strings.Repeat(" ", root.Column-1)
	case root.Line <= len(before) && emptyListLine().MatchString(before[root.Line-1]):
		before[root.Line-1] = emptyListMarker + before[root.Line-1]
	default:
		return "", "", wording.New("bridge-patch-flow", "path", p.path)
	}
	head := strings.Join(before, "")
	if head != "" && config.TrimEnding(head) == head {
		head, b.addedNewline = head+p.newline, true
	}
	b.createdFile = b.createdFile || !p.exists
	blockText = indent + strings.Join(b.lines(), p.newline+indent) + p.newline
	text = head + blockText + strings.Join(p.lines[p.end:], "")
	if list, err := parseList(p.path, text); err != nil || !list.keeps(p.list) || list.ownRows() != 1 {
		return "", "", p.notEditable()
	}
	return p.mark + text, blockText, nil
}

// withoutBlock gives the text that the user had, with their later edits. It is empty when the file should go.
func (p *patchFile) withoutBlock() (string, error) {
	text := strings.Join(slices.Concat(p.lines[:p.begin], p.lines[p.end:]), "")
	if p.block.addedNewline && p.end == len(p.lines) {
		text = config.TrimEnding(text)
	}
	switch rest, err := parseList(p.path, text); {
	case err != nil || rest.root != nil:
		// Beside entries that the user has added since, the [] has to stay a comment.
		text = strings.Replace(text, emptyListMarker, "# ", 1)
	case strings.Contains(text, emptyListMarker):
		text = strings.Replace(text, emptyListMarker, "", 1)
	case p.block.createdFile && strings.TrimSpace(text) == "" && !fsx.IsLink(p.path) && len(p.list.usersEntries()) == 0:
		return "", nil
	default:
		// DSH does not start from a file that has no list.
		text = config.WithLine(text, "[]", p.newline)
	}
	// A file that DSH could not read anyway does not keep the user from removing the bridge.
	if list, err := parseList(p.path, text); p.unreadable == nil && (err != nil || !list.keeps(p.list) || list.ownRows() != 0) {
		return "", p.notEditable()
	}
	return p.mark + text, nil
}

func (p *patchFile) notEditable() error {
	if p.hasBlock() {
		return wording.New("bridge-patch-entangled", "path", p.path)
	}
	return wording.New("bridge-patch-cannot-append", "path", p.path)
}

// WithPresentBlock gives an earlier patch file of the home with the bridge as it is in the present one, so that going
// back neither connects nor disconnects. Nil stands for no file. Where that cannot be done, it gives the earlier one.
func WithPresentBlock(home layout.Home, earlier, present []byte) []byte {
	then, errThen := parsePatch(home, earlier)
	now, errNow := parsePatch(home, present)
	var text string
	var err error
	switch {
	case errThen != nil || errNow != nil:
		return earlier
	case now.hasBlock():
		kept := then.block
		kept.name, kept.repairs = now.block.name, now.block.repairs
		text, _, err = then.with(kept)
	case then.hasBlock() && now.unreadable == nil:
		text, err = then.withoutBlock()
	default:
		return earlier
	}
	if err != nil {
		return earlier
	} else if text == "" {
		return nil
	}
	return []byte(text)
}
