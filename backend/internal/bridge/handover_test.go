package bridge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// storeOld gives the stand-in a cold conversation with these events, each a pair of type and data.
func (f *fake) storeOld(header, events string) {
	f.do(`[dsh.store('old', %s), dsh.stored.set('old', [%s].map(([type, data]) => ({type, data})))]`, header, events)
}

// createdSetup gives the last data of each kind of event that sets the new conversation up.
func (f *fake) createdSetup() string {
	return f.do(`Object.assign({}, ...dsh.resident.get('created').session.snapshotEvents().slice(5).map(({data}) => data))`)
}

func TestTheSecondGenerationCopiesTheOldConversationsSetup(t *testing.T) {
	t.Parallel()
	f := startFake(t, "desktop")
	const (
		readOnly = `['permission/preset', {preset: 'read-only'}], ['sandbox/mode', {mode: 'read-only'}], ['approval/policy', {policy: 'ask'}]`
		auto     = `['permission/preset', {preset: 'auto'}], ['sandbox/mode', {mode: 'danger-full-access'}], ['approval/policy', {policy: 'never'}]`
		asked    = `['request/header', {header: {config: {provider: 'mock', model: 'asked', reasoningEffort: 'high', maxTokens: 9}, adapterDefaults: {reasoningEffort: true}}}]`
		chosen   = `['model/selection', {provider: 'mock', model: 'chosen', reasoningEffort: 'low'}]`
		mayRead  = `"preset": "read-only", "mode": "read-only", "policy": "ask"`
	)
	creates := func(want string) {
		t.Helper()
		_, err := f.Create(t.Context(), Successor{From: "old", WorkspaceID: "here"})
		require.NoError(t, err)
		assert.JSONEq(t, "{"+want+"}", f.createdSetup())
	}
	refuses := func(code string) {
		t.Helper()
		f.steps()
		_, err := f.Create(t.Context(), Successor{From: "old", WorkspaceID: "here", Title: "Fresh"})
		requireRefused(t, err, code)
	}

	f.storeOld(`{}`, readOnly+`, ['plan/mode', {active: true}], `+asked)
	creates(mayRead + `, "active": true, "provider": "mock", "model": "asked"`)
	assert.Equal(t, "false", f.do(`dsh.resident.has('old')`), "loading it would write to its log")
	f.storeOld(`{}`, readOnly+`, `+chosen+`, `+asked+`, ['plan/mode', {active: true}], ['plan/mode', {active: false}]`)
	creates(mayRead + `, "provider": "mock", "model": "chosen", "reasoningEffort": "low"`)
	f.storeOld(`{origin: 'subagent'}`, `['sandbox/mode', {mode: 'read-only', source: 'delegation'}], ['approval/policy', {policy: 'never'}]`)
	creates(`"preset": "workspace-write", "mode": "read-only", "policy": "never"`)
	// With no event, DSH would resume it under the deployment's policy and not under the user's default.
	f.storeOld(`{}`, ``)
	creates(`"preset": "workspace-write", "mode": "read-only", "policy": "ask"`)
	f.storeOld(`{}`, readOnly+`, ['workspace-root/change', {cwd: dsh.services.dshHomePath()}]`)
	creates(mayRead + `, "cwd": ` + f.do(`dsh.services.dshHomePath()`))

	for code, events := range map[string]string{
		"handover-no-permission":    auto,
		"handover-no-model-because": `['model/selection', {provider: 'removed', model: 'chosen'}]`,
	} {
		f.storeOld(`{}`, events)
		refuses(code)
		assert.Empty(t, f.steps(), "nothing is created")
	}
	f.storeOld(`{}`, auto)
	f.do(`void (dsh.services.permissionPresets.admitAuto = () => { throw new Error('no reviewer') })`)
	refuses("handover-no-permission-because")
	assert.JSONEq(t, `{"preset": "workspace-write", "mode": "workspace-write", "policy": "ask"}`, f.createdSetup())
	f.do(`void (dsh.services.permissionPresets.admitAuto = () => {})`)
	creates(`"preset": "auto", "mode": "danger-full-access", "policy": "never"`)

	f.storeOld(`{agentPreset: 'gone'}`, auto+`, ['plan/mode', {active: true}]`)
	f.do(`[dsh.presets.set('minimal', true), dsh.defaultPreset = 'minimal']`)
	refuses("handover-no-plan-mode")
	assert.JSONEq(t, `{"preset": "workspace-write", "mode": "workspace-write", "policy": "ask"}`, f.createdSetup())

	// Another folder would be a permission to write there.
	f.storeOld(`{agentPreset: 'code', cwd: dsh.services.dshHomePath()}`, ``)
	refuses("bridge-no-workspace")
	f.storeOld(`{cwd: dsh.project + '-gone'}`, ``)
	refuses("bridge-no-folder")
	f.do(`dsh.logs.delete('old')`)
	refuses("handover-unread-because")

	// Plan mode that was chosen during a turn is not in the log yet. Before 0.2.2, agents had no model of their own.
	f.do(`[dsh.store('old', {agentPreset: 'code'}), await dsh.resume('old'), dsh.services.agentPresets.planMode.pending.set('old', true),
		dsh.services.permissionPresets.set(dsh.resident.get('old').session, 'read-only'), delete dsh.resident.get('created').model]`)
	creates(mayRead + `, "active": true, "provider": "mock", "model": "blind"`)
}
