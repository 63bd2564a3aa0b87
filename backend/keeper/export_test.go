package keeper_test

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnExportedListKeepsTitlesAsText(t *testing.T) {
	t.Parallel()
	titles := map[string]string{
		"销售数据分析": "销售数据分析", "tab\tand\r\nline": "tab and line", `say "hi"`: `say "hi"`,
		"=HYPERLINK(1)": "'=HYPERLINK(1)", " @sum": "'@sum", "007": "'007", "3/4": "'3/4", "1e5": "'1e5",
	}
	var conversations []talk
	var ids, want []string
	for title, cell := range titles {
		id := "session-" + string(rune('a'+len(ids)))
		conversations = append(conversations, talk{ID: id, Title: title, Idle: 2*day + 3*time.Hour, Folder: "scratch"})
		ids, want = append(ids, id), append(want, cell)
	}
	f := open(t, conversations...)
	path, err := f.Conversations.ExportList(t.Context(), ids, "en")
	require.NoError(t, err)

	text, marked := strings.CutPrefix(f.read(path), "\uFEFF")
	require.True(t, marked, "Excel needs the byte order mark")
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, len(ids)+1)
	for i, row := range rows[1:] {
		assert.Equal(t, []string{want[i], ids[i], "scratch", "2 d 3 h"}, row[:4])
	}

	second, err := f.Conversations.ExportList(t.Context(), ids, "zh-CN")
	require.NoError(t, err)
	assert.NotEqual(t, path, second)
	assert.Contains(t, f.read(second), "工作区")
}
