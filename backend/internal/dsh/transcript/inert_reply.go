package transcript

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"dsh-keeper/backend/internal/dsh/markdown"
	"dsh-keeper/backend/internal/lazy"
)

const (
	// ownLevels are the levels of heading that the page itself uses: title, turn and speaker.
	ownLevels, deepestLevel = 3, 6
	maxItemNumber           = 999_999_999
	// addressesPerByte bounds a reply's growth, since each use of a link's definition repeats its address.
	addressesPerByte = 16
)

var (
	toTheWeb = lazy.Regexp(`^(?i:https?://|mailto:)`)
	// plainAddress needs no escape between angle brackets.
	plainAddress   = lazy.Regexp("^[^\\s<>`|\\\\]+$")
	addressEscapes = strings.NewReplacer("(", "%28", ")", "%29", "`", "%60", "|", "%7C", `\`, "%5C", "<", "%3C", ">", "%3E")
	titleEscapes   = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "<", "&lt;", "`", "&#96;", "|", "&#124;", `\`, "&#92;", "\n", " ")
	entityAnywhere = lazy.Regexp(`&(#?\w+;)`)
)

// reply writes a reply anew from its tree, so that every reader finds the same blocks, code and links in it.
// Its HTML, its images and its links that are not to the web become text, and its headings go below the page's.
type reply struct {
	source []byte
	// headings has each one's text.
	headings []string
	// linked has the addresses of all links, and spare the bytes that further ones may take.
	linked map[string]bool
	spare  int
}

func rewrite(text string) (page string, headings []string) {
	source := []byte(strings.Trim(Printable(text), "\n") + "\n")
	tree := markdown.Parse(source)
	if tree == nil {
		return verbatim(text), nil
	}
	r := &reply{source: source, linked: map[string]bool{}, spare: addressesPerByte * len(source)}
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if address, title, isLink := targetOf(node); isLink && entering && r.spare >= 0 {
			r.linked[string(address)] = true
			r.spare -= len(address) + len(title)
		}
		return ast.WalkContinue, nil
	})
	if r.spare < 0 {
		return verbatim(text), nil
	}
	page = r.blocks(tree)
	return page, r.headings
}

func targetOf(node ast.Node) (address, title []byte, isLink bool) {
	switch node := node.(type) {
	case *ast.Link:
		return node.Destination, node.Title, true
	case *ast.Image:
		return node.Destination, node.Title, true
	}
	return nil, nil, false
}

func (r *reply) blocks(parent ast.Node) string {
	var page strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		block := r.block(node)
		if block != "" && page.Len() > 0 {
			if page.WriteByte('\n'); !followsClosely(node) {
				page.WriteByte('\n')
			}
		}
		page.WriteString(block)
	}
	return page.String()
}

// followsClosely says that a block of a tight list can go without the empty line that would loosen the list.
func followsClosely(node ast.Node) bool {
	if outer, inList := node.Parent().Parent().(*ast.List); !inList || !outer.IsTight {
		return false
	}
	if list, isList := node.(*ast.List); isList {
		first := list.FirstChild().FirstChild()
		return (!list.IsOrdered() || list.Start == 1) && first != nil && first.Kind() == ast.KindTextBlock
	}
	return node.Kind() == ast.KindFencedCodeBlock
}

func (r *reply) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		text := strings.ReplaceAll(r.inline(node), "\n", " ")
		r.headings = append(r.headings, text)
		return strings.Repeat("#", min(node.Level+ownLevels, deepestLevel)) + " " + text
	case *ast.ThematicBreak:
		if node.Parent().Kind() == ast.KindListItem {
			return "___"
		}
		return "---"
	case *ast.CodeBlock:
		return fenced("", string(node.Lines().Value(r.source)))
	case *ast.FencedCodeBlock:
		info := ""
		if node.Info != nil {
			info = string(node.Info.Value(r.source))
		}
		return fenced(info, string(node.Lines().Value(r.source)))
	case *ast.Blockquote:
		return Quote(r.blocks(node))
	case *ast.List:
		return r.list(node)
	case *table.Table:
		return r.table(node)
	case *ast.LinkReferenceDefinition:
		// One that is in use has gone into its links. Any other may be a footnote.
		if r.linked[string(node.Destination)] {
			return ""
		}
		return literal("[" + string(node.Label) + "]: " + string(node.Destination) + " " + string(node.Title))
	}
	return r.inline(node)
}

func (r *reply) list(list *ast.List) string {
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := string(list.Marker) + " "
		if list.IsOrdered() {
			marker = strconv.Itoa(min(list.Start+len(items), maxItemNumber)) + marker
		}
		items = append(items, marker+strings.ReplaceAll(r.blocks(item), "\n", "\n"+strings.Repeat(" ", len(marker))))
	}
	if list.IsTight {
		return strings.Join(items, "\n")
	}
	return strings.Join(items, "\n\n")
}

func (r *reply) table(grid *table.Table) string {
	var rows []string
	addRow := func(cells []string) { rows = append(rows, "| "+strings.Join(cells, " | ")+" |") }
	for row := grid.FirstChild(); row != nil; row = row.NextSibling() {
		var cells, rules []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, r.inline(cell))
		}
		if addRow(cells); row == grid.FirstChild() {
			for _, side := range grid.Alignments {
				rules = append(rules, map[table.Alignment]string{
					table.AlignNone: "---", table.AlignLeft: ":--", table.AlignRight: "--:", table.AlignCenter: ":-:",
				}[side])
			}
			addRow(rules)
		}
	}
	return strings.Join(rows, "\n")
}

func (r *reply) inline(block ast.Node) string {
	out := &inline{inCell: block.Kind() == table.KindTableCell}
	r.spans(out, block)
	return out.finish()
}

func (r *reply) spans(out *inline, parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if out.source(node.Value(r.source)); node.HardLineBreak() {
				out.source([]byte(hardBreak))
			} else if node.SoftLineBreak() {
				out.add('\n')
			}
		case *ast.CodeSpan:
			out.code(markdown.Code(node, r.source))
		case *ast.AutoLink:
			address := string(node.Label(r.source))
			if (toTheWeb().MatchString(address) || node.AutoLinkType == ast.AutoLinkEmail) && plainAddress().MatchString(address) && !out.inLink {
				out.mark("<" + address + ">")
			} else {
				out.literal("<" + address + ">")
			}
		default:
			r.link(out, node)
		}
	}
}

func (r *reply) link(out *inline, node ast.Node) {
	written, title, _ := targetOf(node)
	if address := markdown.Unescape(written); node.Kind() == ast.KindLink && toTheWeb().MatchString(address) && !out.inLink {
		tail := entityAnywhere().ReplaceAllString(addressEscapes.Replace(string(util.URLEscape([]byte(address), false))), "&amp;$1")
		if len(title) > 0 {
			tail += ` "` + titleEscapes.Replace(Printable(markdown.Unescape(title))) + `"`
		}
		out.link(func() { r.spans(out, node) }, tail)
		return
	}
	if node.Kind() == ast.KindImage {
		out.add('!')
	}
	out.add('[')
	r.spans(out, node)
	out.literal("](" + strings.Join(strings.Fields(string(written)+" "+string(title)), " ") + ")")
}
