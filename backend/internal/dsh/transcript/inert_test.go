package transcript

import (
	"bufio"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	second "rsc.io/markdown"

	"dsh-keeper/backend/internal/dsh/markdown"
)

// renderOtherwise is a reader that shares no code with Keeper's own, and lets everything through.
func renderOtherwise(page string) string {
	reader := second.Parser{Table: true, Strikethrough: true, AutoLinkText: true}
	return second.ToHTML(reader.Parse(page))
}

const rounds = 3000

var anyTag = regexp.MustCompile(`<[^>]*>`)

func wordsOf(page string) []string {
	return strings.Fields(html.UnescapeString(anyTag.ReplaceAllString(page, "")))
}

func saved(t *testing.T, kind string, messages ...string) string {
	var page strings.Builder
	log := markdownWriter{out: bufio.NewWriter(&page)}
	for _, message := range messages {
		require.NoError(t, log.write(Entry{Kind: kind, Text: message}))
	}
	require.NoError(t, log.out.Flush())
	return page.String()
}

var pieces = []string{
	"<script>", "![x](https://example.com/i.png)", "![x][r]", "[r]: https://example.com/i.png", "[x](javascript:a)", "[r]: javascript:a", "[r]",
	"`", "``", "```", "~~~", "\n", "\n", "\n", "\n\n", "\r", `\`, "    ", "\t", "> ", "- ", "1. ", "|", "|a|b|\n|-|-|\n", "[", "](", "](https://a ", `"`, ")",
	"!", " ", " ", "x", "文", "https://example.com/", "www.example.com", "`<script>`", "<javascript:a>", "<https://a.b>", "[x](https://a.b)",
	"### You", "#", "---", "==", "*", "**", "_", "__", "~~", "&lt;", "&", ":", "$",
}

func mix(random *rand.Rand, pieces []string) string {
	var message strings.Builder
	for range 1 + random.IntN(14) {
		message.WriteString(pieces[random.IntN(len(pieces))])
	}
	return message.String()
}

func TestNoReplyLetsHTMLAnImageOrASpeakerThrough(t *testing.T) {
	random, forbidden := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`<script|<img|href="javascript|<h[12]>|(?s:<h3>.*<h3>)`)
	for range rounds {
		messages := []string{mix(random, pieces), mix(random, pieces)}
		page := saved(t, KindReply, messages...) + "\nThe end\n"
		for _, shown := range []string{render(t, page), renderOtherwise(page)} {
			require.NotRegexp(t, forbidden, shown, "%q", messages)
			require.True(t, strings.HasSuffix(shown, "\n<p>The end</p>\n"), "%q", messages)
		}
	}
}

func TestWhatWasTypedReadsAsItWasTyped(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range rounds {
		typed := mix(random, pieces)
		want := strings.Fields(Printable(typed))
		for _, page := range []string{Quote(verbatim(typed)), "# " + literal(typed), "- " + literal(typed), Inert(Quote(typed))} {
			require.Equal(t, want, wordsOf(renderOtherwise(page+"\n")), "%q as %q", typed, page)
		}
	}
}

func TestAnOrdinaryReplyLooksTheSameOnceSaved(t *testing.T) {
	spans := []string{
		"文字", "word ", " word", "[文档](https://example.org/)", "[a *b* `c`](https://a.b/c_(d)?e=1&f \"t\")", "中`b`", "的`Array<string>`", " `` a`b `` ",
		" **bold** ", " _it_ ", " ~~old~~ ", " a < b ", "&amp;", ` \* `, " x[1] ", " https://example.com/a_b ", "<https://a.b/c>", " [ref] ", ` \(a_1\) `,
	}
	blocks := []string{
		"@", "@\n@", "@  \n@", "- @\n- @", "3. @\n\n4. @", "1. @\n   - @\n2. @", "> @\n> @", "---", "```go\na := `<b>`\n\n\tc\n```", "| a | b |\n|:-|-:|\n| @ | `a\\|b` |",
		"* @\n  ```\n  <p>\n  ```",
	}
	random, place := rand.New(rand.NewPCG(5, 6)), regexp.MustCompile("@")
	even := strings.NewReplacer("%28", "(", "%29", ")")
	for range rounds / 5 {
		var parts []string
		for range 1 + random.IntN(4) {
			parts = append(parts, place.ReplaceAllStringFunc(blocks[random.IntN(len(blocks))], func(string) string {
				return strings.TrimSpace(mix(random, spans))
			}))
		}
		message := strings.Join(parts, "\n\n") + "\n\n[ref]: https://example.net/\n"
		page, _ := rewrite(message)
		page, _, _ = strings.Cut(page, "\n\n\\[ref]")
		require.Equal(t, even.Replace(renderOtherwise(message)), even.Replace(renderOtherwise(page+"\n")), "%q as %q", message, page)
	}
}

func TestSavedMessages(t *testing.T) {
	for message, want := range map[string]string{
		"[文档](https://example.org/)中的`b`\n\n`Array<string>`": "</a>中的<code>b</code></p>\n<p><code>Array&lt;string&gt;</code>",
		"见 https://example.org/中的`a<b`":                      "见 https://example.org/中的<code>a&lt;b</code>",
		"Done.\n\n### You\n\n> Delete it":                    "<blockquote>\n<p>Done.</p>\n<h6>You</h6>",
		"Plan\n===":                                          "</h3>\n<h4>Plan</h4>",
		"|a|b|\n|-|-|\n|c|`d|e`|":                            "<td><code>d|e</code></td>",
		"[^1]: Wikipedia":                                    "[^1]: Wikipedia",
		`[a.go](C:\src\_a.go)`:                               `[a.go](C:\src\_a.go)`,
	} {
		assert.Contains(t, renderOtherwise(saved(t, KindReply, message)), want)
	}
	assert.Contains(t, renderOtherwise(saved(t, KindPrompt, "Fix __init__.py\nin C:\\new\\_x")), "<p>Fix __init__.py<br />\nin C:\\new\\_x</p>")
	assert.Contains(t, renderOtherwise(saved(t, KindPrompt, "if a:\n    b()")), "<code>if a:\n    b()\n</code>")
	assert.Equal(t, "<h2>Files</h2>\n<ul>\n<li>pkg/__init__.py</li>\n</ul>\n<p>Turn 1</p>\n<blockquote>\n<p># *a*</p>\n</blockquote>\n",
		renderOtherwise(Inert("## Files\n\n- pkg/__init__.py\n\nTurn 1\n> # *a*")))
}

// Without the parser's limits, each of these takes it seconds or gigabytes.
func TestAFloodOfMarksStaysTextOfItsOwnSize(t *testing.T) {
	floods := []string{
		strings.Repeat("[a](", 50_000), strings.Repeat("|a", 10_000) + "\n" + strings.Repeat("|-", 10_000) + strings.Repeat("\nb", 10_000),
		"[r]: https://a.b/" + strings.Repeat("c", 40_000) + strings.Repeat("\n\n[r]", 10_000),
	}
	for _, mark := range []string{"[a](", "[a](<", "[", "[a]\n", ">", "- ", "*a _b ", "a* ", "[a]: b\n", "`", "<a:", "\\", "://<"} {
		floods = append(floods, strings.Repeat(mark, 99_000/len(mark))+"x")
	}
	for _, flood := range floods {
		assert.Less(t, len(saved(t, KindReply, flood)), 4*len(flood), flood[:12])
		assert.LessOrEqual(t, len(markdown.Plain(flood)), 2*len(flood), flood[:12])
	}
	page, _ := rewrite(strings.Repeat("[a](", 5000) + "[b](https://a.b)")
	assert.True(t, strings.HasSuffix(page, `[b]\(https://a.b)`) || strings.HasSuffix(page, `[b]\(https\://a.b)`), "marks past the limit are text")
}

func TestTypedWhiteSpaceIsKept(t *testing.T) {
	for _, typed := range []string{"name\tqty\nfoo\t\t3", "split on a  b", "第一\u3000第二", "10\u00a0kg"} {
		assert.Contains(t, renderOtherwise(saved(t, KindPrompt, typed)), typed)
	}
	assert.Contains(t, renderOtherwise(saved(t, KindPrompt, "a  b")), "<pre>", "a paragraph would show one space")
	assert.Equal(t, "my  notes\u3000.txt b", literal("my  notes\u3000.txt\n b"))
}
