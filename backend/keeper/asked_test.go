package keeper_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// asked is any request as the page sends it. The fixture passes it on as JSON, so every test also covers the decoding.
type asked struct {
	Action, To, Folder, Source                                     string
	IDs, Repin, Tick, Untick                                       []string
	IdleMs                                                         int64
	Archived, WithSnapshots, OfferUndo, RemoveWorktrees, WithFiles bool
	On                                                             bool
	Folders                                                        map[string]string
	Backup                                                         string
	All, Config                                                    bool
	Rewind                                                         *rewind.Options
	Path, Version, Title, Undoes                                   string
	FilesOnly, Unqueues                                            bool
}

func recode[To any](from any) (to To) {
	text, err := json.Marshal(from)
	if err = errors.Join(err, json.Unmarshal(text, &to)); err != nil {
		panic(err)
	}
	return to
}

func undoing(undo *change.Envelope) asked { return recode[asked](*undo) }

func (a asked) typed(service *keeper.Service) change.Request {
	request, err := service.Decode(recode[change.Envelope](a))
	if err != nil {
		panic(err)
	}
	return request
}

func (f *fixture) Preview(ctx context.Context, request asked) (change.Plan, error) {
	return f.Service.Preview(ctx, request.typed(f.Service))
}

func (f *fixture) Apply(ctx context.Context, request asked, progress change.Progress) (change.Plan, error) {
	return f.Service.Apply(ctx, request.typed(f.Service), progress)
}

func (f *fixture) Confirm(ctx context.Context, request asked, keys []string, progress change.Progress) (change.Plan, error) {
	return f.Service.Confirm(ctx, request.typed(f.Service), keys, progress)
}

func (f *fixture) PreviewRewind(ctx context.Context, request asked) (rewind.Preview, error) {
	return rewind.PreviewDialog(ctx, f.Engine, new(recode[rewind.Request](request)))
}

func (f *fixture) RestoreOfRun(ctx context.Context, id string) (asked, error) {
	ids, err := f.AutoArchive.Restorable(ctx, id)
	return asked{Action: change.Unarchive, IDs: ids}, err
}

func TestEveryRequestKeepsItsFlatJSON(t *testing.T) {
	t.Parallel()
	const ticks = `"withFiles":true,"tick":["t"],"untick":["u"]`
	fields := map[string]string{
		"archive":         `,"idleMs":1,"withSnapshots":true,"offerUndo":true,"removeWorktrees":true`,
		"unarchive":       `,"repin":["a"]`,
		"delete":          `,"idleMs":1,"archived":true,"to":"bin",` + ticks,
		"clean":           `,"to":"bin","kind":"leftover"`,
		"clean-snapshots": `,"idleMs":1,"archived":true,"to":"bin"`,
		"move":            `,` + ticks + `,"folder":"f"`,
		"relink":          `,"folder":"f","source":"s"`,
		"redo":            `,` + ticks + `,"turn":1,"filesOnly":true,"file":"f","force":true`,
		"rename":          `,"title":"t"`,
		"restore-file":    `,"path":"p","version":"v"`,
		"import":          `,"folder":"f","source":"s","folders":{"old":"new"}`,
		"restore-backup":  `,"source":"s","backup":"b","config":true,"all":true,"folder":"f","folders":{"old":"new"}`,
		"rewind":          `,` + ticks + `,"rewind":{"turn":1,"resend":{"text":"x","attachments":[{"name":"n","data":"AAE="}]}}`,
	}
	f := open(t)
	for _, empty := range keeper.Requests() {
		text := `{"action":"` + empty.Action() + `","ids":["a"]` + fields[empty.Action()] + `}`
		request, err := f.Decode(recode[change.Envelope](json.RawMessage(text)))
		require.NoError(t, err)
		assert.Equal(t, text, string(recode[json.RawMessage](change.Encode(request))))
		assert.Equal(t, `{"action":"`+empty.Action()+`"}`, string(recode[json.RawMessage](change.Encode(empty))))
	}
	_, err := f.Decode(recode[change.Envelope](asked{Action: "unknown"}))
	assert.Equal(t, "request-bad", wording.Of(err).Code)
}
