// Package markdown reads the Markdown of a message as the viewer does: CommonMark with tables, in which HTML is text.
package markdown

import (
	"bytes"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"dsh-keeper/backend/internal/lazy"
)

// The parser's work grows with the square of each of these. What lies past a limit stays text.
const (
	maxCharacters = 100_000
	// maxMarks holds for one paragraph or cell.
	maxMarks           = 2000
	maxDepth           = 32
	maxDefinitionLines = 1000
	maxCells           = 100_000
)

var (
	withoutEmphasis = newParser()
	withEmphasis    = newParser(parser.NewEmphasisParser(), doubleTilde{extension.NewStrikethroughParser()})
)

// Parse gives a message's tree, or nil if it is too long to be anything but text. Marks of emphasis stay in the text.
func Parse(source []byte) ast.Node { return parse(withoutEmphasis, source) }

func parse(with parser.Parser, source []byte) ast.Node {
	if len(source) > maxCharacters && utf8.RuneCount(source) > maxCharacters {
		return nil
	}
	return with.Parse(text.NewReader(source))
}

func newParser(more ...parser.InlineParser) parser.Parser {
	var blocks, inlines []util.PrioritizedValue
	for order, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), depthLimited{parser.NewListParser()}, parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), depthLimited{parser.NewBlockquoteParser()},
		parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized(block, order))
	}
	for order, inline := range append(more, parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser()) {
		inlines = append(inlines, util.Prioritized(markLimited{inline}, order))
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(definitions{}, 1), util.Prioritized(tables{}, 2)))
}

// depthLimited opens no block below maxDepth.
type depthLimited struct{ parser.BlockParser }

func (s depthLimited) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent; above != nil; above = above.Parent() {
		depth++
	}
	// The list parser is also called for each further item, and must not be blocked then.
	if depth > maxDepth && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}

// doubleTilde leaves a single tilde as text, since Chinese writes ranges with it: 3~5天.
type doubleTilde struct{ parser.InlineParser }

func (d doubleTilde) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return d.InlineParser.Parse(parent, block, context)
}

// markLimited passes over the marks of a block after its first maxMarks.
type markLimited struct{ parser.InlineParser }

var marksKey = parser.NewContextKey()

func (r markLimited) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	marks, _ := context.ComputeIfAbsent(marksKey, func() any { return new(int) }).(*int)
	if *marks++; *marks > maxMarks {
		return nil
	}
	return r.InlineParser.Parse(parent, block, context)
}

func (r markLimited) CloseBlock(parent ast.Node, block text.Reader, context parser.Context) {
	context.Set(marksKey, nil)
	if closer, closes := r.InlineParser.(parser.CloseBlocker); closes {
		closer.CloseBlock(parent, block, context)
	}
}

type definitions struct{}

func (definitions) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	if paragraph.Lines().Len() <= maxDefinitionLines {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// tables leaves in a row's last cell what a reader would drop for having no column.
type tables struct{}

var cellsKey = parser.NewContextKey()

func (tables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	source, lines, widest := reader.Source(), paragraph.Lines(), 0
	for i := range lines.Len() {
		line := lines.At(i)
		widest = max(widest, bytes.Count(line.Value(source), []byte("|")))
	}
	cells, _ := context.Get(cellsKey).(int)
	if cells += widest * lines.Len(); widest == 0 || cells > maxCells {
		return
	}
	context.Set(cellsKey, cells)
	parent := paragraph.Parent()
	extension.NewTableParagraphTransformer().Transform(paragraph, reader, context)
	if parent.LastChild().Kind() != table.KindTable {
		return
	}
	for row := parent.LastChild().FirstChild(); row != nil; row = row.NextSibling() {
		if last := row.LastChild(); last != nil && last.Lines().Len() > 0 {
			cell := last.Lines().At(0)
			rest, _, _ := bytes.Cut(source[cell.Stop:], []byte("\n"))
			rest = bytes.TrimRight(bytes.TrimSuffix(bytes.TrimRight(rest, " \t\r"), []byte("|")), " \t")
			last.Lines().Set(0, cell.WithStop(cell.Stop+len(rest)))
		}
	}
}

// Code gives the text of a code span.
func Code(span ast.Node, source []byte) string {
	var code strings.Builder
	for part := span.FirstChild(); part != nil; part = part.NextSibling() {
		if part, isText := part.(*ast.Text); isText {
			code.Write(bytes.ReplaceAll(part.Value(source), []byte("\n"), []byte(" ")))
		}
	}
	block := span
	for block.Type() == ast.TypeInline {
		block = block.Parent()
	}
	if block.Kind() == table.KindTableCell {
		return strings.ReplaceAll(code.String(), `\|`, "|")
	}
	return code.String()
}

var escape = lazy.Regexp(`\\[[:punct:]]|&#?\w{1,32};`)

// Unescape resolves the backslashes and entities in a piece of text.
func Unescape(written []byte) string {
	if !bytes.ContainsAny(written, `\&`) {
		return string(written)
	}
	return escape().ReplaceAllStringFunc(string(written), func(match string) string {
		if match[0] == '\\' {
			return match[1:]
		}
		return html.UnescapeString(match)
	})
}
