package bridge

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAListingIsRetriedOnlyAfterAFolderMoved(t *testing.T) {
	t.Parallel()
	const (
		gone      = `Object.assign(new Error('gone'), { code: 'ENOENT' })`
		duplicate = `new Error('duplicate JSONL session id "a"')`
		denied    = `Object.assign(new Error('denied'), { code: 'EACCES' })`
	)
	f := startFake(t, "web")
	f.do(`dsh.store('a')`)
	// Each answer is the ids or the error, and then how many of the failures were not reached.
	for _, c := range []struct{ name, failures, want string }{
		{"no failure", `[]`, `["a", 0]`},
		{"a folder that left", `[` + gone + `]`, `["a", 0]`},
		{"a folder seen in two places", `[` + duplicate + `]`, `["a", 0]`},
		{"success at the last attempt", `Array(4).fill(` + gone + `)`, `["a", 0]`},
		{"no success in five attempts", `Array(6).fill(` + gone + `)`, `["gone", 1]`},
		{"another error", `[` + denied + `, ` + gone + `]`, `["denied", 1]`},
	} {
		answer := f.do(`(async (logs) => {
			logs.failures = ` + c.failures + `
			const outcome = await logs.list().then((all) => all.map(({ header }) => header.id).join(), (error) => error.message)
			return [outcome, logs.failures.length]
		})(dsh.services.sessionPersistence)`)
		assert.JSONEq(t, c.want, answer, c.name)
	}
}
