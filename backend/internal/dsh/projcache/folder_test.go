package projcache

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyARecordsNameOrItsResiduesIsTaken(t *testing.T) {
	for name, residue := range map[string]bool{"a_B-1.json": false, "a_B-1.json.deleting": true, "a_B-1.json.bak.17": true} {
		file, ok := parseName(name)
		assert.True(t, ok, name)
		assert.Equal(t, folderFile{name: name, id: "a_B-1", residue: residue}, file)
	}
	for _, name := range []string{"", "a", ".json", "a.b.json", "../a.json", "话.json", "a.jsonl", "a.json.tmp", "a.json.bak.", "a.json.json"} {
		_, ok := parseName(name)
		assert.False(t, ok, name)
	}
}
