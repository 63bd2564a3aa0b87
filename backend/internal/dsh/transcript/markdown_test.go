package transcript

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

// render is a reader that would let everything through.
func render(t *testing.T, markdown string) string {
	var page strings.Builder
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	require.NoError(t, reader.Convert([]byte(markdown), &page))
	return page.String()
}

func TestSavedMarkdownHasTheMessagesAndNothingHidden(t *testing.T) {
	log := newLog(t, "session.v4.jsonl.zstd").Turn("Use <b>this</b>\x1b[2J").User("time-context", "INJECTED")
	log.Call("edit", object{"file_path": "__init__.py", "old_string": "a", "new_string": "b"}, "OUTPUT", false)
	log.Reply("REASONING", "**Done**, see [docs](https://example.com) and `a<b`.\n```html\n<p>\n```").End("completed")
	log.Turn("Second").Reply("", "```\nnever closed").End("max-tokens").Rewind(2)
	var saved strings.Builder
	require.NoError(t, open(t, log.Path).WriteMarkdown(t.Context(), &saved, Document{Title: "<i>Title", Language: "en"}))
	page := render(t, saved.String())
	for _, part := range []string{
		"<h1>&lt;i&gt;Title</h1>", "Use &lt;b&gt;this&lt;/b&gt;[2J", "<strong>Done</strong>", `<a href="https://example.com">docs</a>`,
		"<code>a&lt;b</code>", "html\">&lt;p&gt;\n</code>", "<li>/project/__init__.py</li>", "<del>Turn 2</del> (rewound)",
		"<p>This turn ended as “max-tokens”.</p>",
	} {
		assert.Contains(t, page, part)
	}
	assert.NotRegexp(t, "INJECTED|OUTPUT|REASONING|marker", page)
}
