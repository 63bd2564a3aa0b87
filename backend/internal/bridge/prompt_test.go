package bridge

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSecondGenerationsImagesAreCheckedBeforeAnythingIsSent(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "web"), t.Context()
	f.do(`[dsh.store('a'), dsh.store('earlier'), await dsh.resume('earlier'), delete dsh.resident.get('earlier').model]`)
	image := Attachment{"photo", picture(t, 8)}
	photos := func(count int) Prompt { return Prompt{Attachments: slices.Repeat([]Attachment{image}, count)} }
	for _, id := range []string{"a", "earlier"} {
		requireRefused(t, f.CheckPrompt(ctx, id, photos(1)), "bridge-prompt-no-images")
		require.NoError(t, f.CheckPrompt(ctx, id, Prompt{Text: "Only words"}))
	}

	// Uploads that are kept in an unknown way must not pass for none.
	for _, staged := range []string{`undefined`, `{get: () => new Map([['receipt', {file: 'no digest'}]])}`} {
		f.do(`void (dsh.services.fileUploads.stagedFiles = %s)`, staged)
		_, err := f.UnsentAttachments(ctx)
		requireUnavailable(t, err, "bridge-uploads-unknown")
	}

	f.do(`dsh.model.model = 'seeing'`)
	for limits, code := range map[string]string{
		`{maxImagesPerMessage: 1}`:    "bridge-prompt-many-images",
		`{maxMessageImageBytes: 100}`: "bridge-prompt-large-images",
		`{mediaTypes: ['image/gif']}`: "bridge-attachment-refused",
	} {
		before := f.do(`dsh.services.attachments.imageLimits`)
		f.do(`Object.assign(dsh.services.attachments.imageLimits, %s)`, limits)
		requireRefused(t, f.CheckPrompt(ctx, "a", photos(2)), code)
		f.do(`dsh.services.attachments.imageLimits = %s`, before)
	}
	assert.Empty(t, f.steps())

	for _, model := range []string{"seeing", "one that does not say"} {
		f.do(`dsh.model.model = %q`, model)
		require.NoError(t, f.CheckPrompt(ctx, "earlier", photos(2)))
		require.NoError(t, f.Prompt(ctx, "a", photos(2)))
		assert.Len(t, f.steps(), 1)
	}
}

func TestTheSecondGenerationFallsBackToItsDefaultPreset(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "web"), t.Context()
	f.do(`void dsh.presets.set('broken', false)`)
	for _, preset := range []string{"gone", "broken"} {
		f.do(`dsh.store(%[1]q, {agentPreset: %[1]q})`, preset)
		created, err := f.Create(ctx, Successor{From: preset, WorkspaceID: "here"})
		require.NoError(t, err)
		assert.Equal(t, Created{ID: "created", LostPreset: preset}, created)
		assert.Equal(t, []string{`create {"workspaceId":"here"}`}, f.steps())
	}
	f.do(`dsh.defaultPreset = 'broken'`)
	_, err := f.Create(ctx, Successor{From: "gone", WorkspaceID: "here"})
	requireRefused(t, err, "bridge-refused")
}
