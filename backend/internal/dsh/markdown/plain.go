package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"dsh-keeper/backend/internal/lazy"
)

// strayBold matches bold that CommonMark takes for text, as in **注意：**请: Chinese has no space to tell its ends by.
var strayBold = lazy.Regexp(`([^[:ascii:]])\*\*|\*\*([^[:ascii:]])`)

// Plain gives a message as it reads, without its marks and its links' addresses. One that has no mark inside a line
// comes back as it is.
func Plain(message string) string {
	if !mayHaveMarks(message) {
		return message
	}
	source := []byte(message)
	tree := parse(withEmphasis, source)
	if tree == nil {
		return message
	}
	var plain strings.Builder
	plain.Grow(len(source))
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock {
				plain.WriteByte('\n')
			}
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			written := node.Value(source)
			if plain.WriteString(Unescape(written)); node.SoftLineBreak() || node.HardLineBreak() {
				plain.WriteByte('\n')
			}
		case *ast.CodeSpan:
			plain.WriteString(Code(node, source))
			return ast.WalkSkipChildren, nil
		case *ast.AutoLink:
			plain.Write(node.Label(source))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			plain.Write(node.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	if text := plain.String(); strings.Contains(text, "**") {
		return strings.TrimSpace(strayBold().ReplaceAllString(text, "$1$2"))
	}
	return strings.TrimSpace(plain.String())
}

func mayHaveMarks(message string) bool {
	for _, mark := range []byte("*`_[\\~&<") {
		if strings.IndexByte(message, mark) >= 0 {
			return true
		}
	}
	return false
}
