package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestShowPrintsAConversationInThreeWays(t *testing.T) {
	s := newShell(t)
	assert.True(t, s.json("show old", "conversation.archived").Bool())
	assert.JSONEq(t, `{"turn":1,"outcome":"completed","rewound":false,"id":"message-2","text":"销售\u001b[2J report","files":[]}`,
		s.json("show aa1", "turns.0.{turn,outcome,rewound,prompts.0.id,prompts.0.text,files}").Raw)
	assert.Contains(t, s.json("show aa1", "turns.0.reply").Str, "This reply is invented.")
	for _, line := range []string{"show aa1", "show aa1 --markdown", "handover aa1"} {
		status, stdout, _ := s.run(line)
		assert.Zero(t, status, line)
		assert.Contains(t, stdout, "This reply is invented.", line)
		assert.NotContains(t, stdout, "\x1b", line)
	}
	for line, want := range map[string]int{"show": exitUsage, "show aa": exitError, "show missing": exitError, "handover aa1 --language fr": exitUsage} {
		status, stdout, stderr := s.run(line)
		assert.Equal(t, want, status, line)
		assert.Empty(t, stdout, line)
		assert.NotEmpty(t, stderr, line)
	}
}

func TestHandoverWithoutDSHGivesTheBriefAndChangesNothing(t *testing.T) {
	s := newShell(t)
	before := dshtest.Checksums(t, s.home)
	assert.Equal(t, `["title","turns","brief","secrets"]`, s.json("handover aa2", "@keys").Raw)
	assert.Equal(t, "新对话-About session-aa2", s.json("handover aa2 --language zh-CN", "title").Str)
	status, stdout, _ := s.run("handover aa2 --start --yes --json")
	assert.Equal(t, exitError, status)
	assert.JSONEq(t, `[{"id":"session-aa2","status":"skipped","files":[],"newId":null}]`, gjson.Get(stdout, "items.#.{id,status,files,newId}").Raw)
	assert.Equal(t, before, dshtest.Checksums(t, s.home))
}
