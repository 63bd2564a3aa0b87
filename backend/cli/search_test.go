package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSearchUsageAndPricesFromTheCommandLine(t *testing.T) {
	s := newShell(t)
	assert.JSONEq(t, `[{"id":"session-aa1","title":"销售\u001b[2J report","turn":1,"snippet":"销售 [2J report"}]`,
		s.json("search 销 REPORT", "hits.#.{id,title,turn,snippet}").Raw)
	assert.Equal(t, "[]", s.json("search absent --tools", "hits").Raw)
	assert.EqualValues(t, 2, s.json("search invented --since 2d", "hits.#").Int())
	_, table, _ := s.run("search report")
	assert.Contains(t, table, "销售")
	assert.NotContains(t, table, "\x1b")

	assert.JSONEq(t, `{"inputTokens":4500,"outputTokens":750,"cacheReadTokens":0,"cacheWriteTokens":0}`, s.json("usage", "total").Raw)
	assert.JSONEq(t, `{"key":"session-old","inputTokens":1800}`, s.json("usage --by conversation", "groups.0.{key,inputTokens}").Raw)
	model := s.json("usage --by model", "groups.0.key").Str
	_, _, hint := s.run("usage --by month")
	assert.Contains(t, hint, "(5,250 tokens): dsh-keeper prices set "+model+" --input P --output P\n")
	s.json("prices set "+model+" --input 100 --output 1000 --currency ¥", "")
	assert.JSONEq(t, `{"cost":1.2,"currency":"¥"}`, s.json("usage", "{cost,currency}").Raw)
	assert.JSONEq(t, `[{"from":null,"input":100}]`, s.json("prices set "+model+" --input 7 --output 7 --from 2999/1/2", "models.*.earlier.#.{from,input}").Raw)
	assert.Equal(t, "1.2", s.json("usage", "cost").Raw)
	assert.Equal(t, "[]", s.json("prices remove "+model+" --from start", "models.*.earlier").Raw)
	_, _, hint = s.run("usage")
	assert.Contains(t, hint, "has no price before 2999-01-02")
	assert.Equal(t, "{}", s.json("prices remove "+model, "models").Raw)

	for line, want := range map[string]int{
		"search": 2, "search x --limit -1": 2, "search x --since soon": 2, "usage --by week": 2, "usage --since 1d --until 2d": 2,
		"usage --csv --json": 2, "prices set m --input 1": 2, "prices set m --input -1 --output 1": 1, "prices remove m": 1,
		"search x --workspace nowhere": 1, "prices set m --input 1 --output 1 --from 1/2/2026": 2,
	} {
		status, _, stderr := s.run(line)
		assert.Equal(t, want, status, line)
		assert.NotEmpty(t, stderr, line)
	}
}

func TestAPriceIsReadAsPeopleTypeIt(t *testing.T) {
	s := newShell(t)
	assert.JSONEq(t, `[2.5,0.5]`, s.json("prices set m --input ２。５ --output .5", "models.m.[input,output]").Raw)
	for _, typed := range []string{"2,5", "¥2", "1，000"} {
		status, _, stderr := s.run("prices set m --output 1 --input " + typed)
		assert.Equal(t, 2, status)
		assert.Contains(t, stderr, "write a price like 2.5")
		assert.NotContains(t, stderr, "strconv")
	}
}
