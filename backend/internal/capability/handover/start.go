package handover

import (
	"context"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

const (
	actionHandover = "handover"
	// newLogWait is how long DSH may take to write a new conversation's log.
	newLogWait = 3 * time.Second
	newLogPoll = 100 * time.Millisecond
)

// Service is handed the way to show a conversation in DSH.
type Service struct {
	*change.Engine
	OpenInDSH func(ctx context.Context, id string) (url string, err error)
}

// Item is the preview or the result of a handover.
type Item struct {
	change.Result
	NewID *string `json:"newId"`
}

// Request asks for a handover to start.
type Request struct {
	Language string
	// Brief is the user's own version. With nil, the brief goes as Keeper wrote it.
	Brief *string
	// Confirmed is false for a preview.
	Confirmed bool
}

// Brief writes the brief, and creates nothing.
func (s *Service) Brief(ctx context.Context, log *transcript.Transcript, c *catalog.Conversation, language string) (Brief, error) {
	return Write(ctx, log, c.Title, language, func(paths []string) map[string]bool { return s.unchangedFiles(ctx, c, paths) })
}

// unchangedFiles gives the keys of the files that are as the conversation found them. The log cannot tell: a rollback of
// the files alone, or one made with git, leaves nothing in it.
func (s *Service) unchangedFiles(ctx context.Context, c *catalog.Conversation, paths []string) map[string]bool {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil
	}
	// A damaged conversation still gets a brief, with the files that its log names.
	files, err := rollback.AsFound(ctx, current, c, paths)
	if err != nil {
		return nil
	}
	unchanged := map[string]bool{}
	for _, file := range files {
		unchanged[filecalls.Key(file.Path)] = true
		if !file.Outside {
			// The log names it by the header's folder, which may be a link.
			unchanged[filecalls.Key(moves.Join(c.Header.Cwd, file.Name))] = true
		}
	}
	return unchanged
}

// SaveBrief writes a brief to a Markdown file.
func SaveBrief(writer fsx.Writer, path, brief string) error {
	return writer.WriteFile(path, []byte(transcript.Inert(brief)+"\n"))
}

// Start creates the conversation in DSH, sends it the brief, and has DSH's page show it. It is never queued.
// The caller opens the URL, if there is one, to raise DSH.
func (s *Service) Start(ctx context.Context, log *transcript.Transcript, c *catalog.Conversation, request Request) (result Item, url string) {
	item := &change.Item{ID: c.ID, Title: c.Title, Action: actionHandover, Status: change.Planned}
	brief, err := s.Brief(ctx, log, c, request.Language)
	if request.Brief != nil && err == nil {
		brief.Text = *request.Brief
		brief.Secrets, err = CountSecrets(ctx, log, brief.Text)
	}
	item.Secrets = brief.Secrets
	dsh := s.Catalog.LookForHost(ctx)
	if item.Refuse(err) || item.Refuse(check(dsh, c, brief)) || !request.Confirmed {
		return Item{Result: item.Result()}, ""
	}
	defer func() { change.Log(s.User.Log, actionHandover, []change.Result{result.Result}, nil) }()
	id, remark, err := create(ctx, dsh.Bridge, c, brief)
	if item.Conclude(err); err != nil {
		return Item{Result: item.Result(), NewID: jsonx.OrNull(id)}, ""
	}
	item.Why = remark
	if url, err = s.OpenInDSH(ctx, id); err != nil {
		item.Remark(wording.New("handover-not-shown"))
	}
	s.awaitLog(ctx, id)
	return Item{Result: item.Result(), NewID: &id}, url
}

// awaitLog lets the caller read a conversation that DSH has just created.
func (s *Service) awaitLog(ctx context.Context, id string) {
	for deadline := time.Now().Add(newLogWait); time.Now().Before(deadline); time.Sleep(newLogPoll) {
		if view, err := s.Catalog.Fresh(ctx); err != nil || view.Find(id) != nil && !view.Find(id).Blank {
			return
		}
	}
}

// check gives the reason why a conversation cannot be handed over with this brief now, or nil. It changes nothing.
func check(dsh host.Status, from *catalog.Conversation, brief Brief) error {
	if dsh.Stopped {
		return wording.New("handover-not-connected")
	}
	if dsh.Bridge == nil {
		return wording.New("handover-not-connected").Because(dsh.Why)
	}
	for _, needed := range []bridge.Capability{bridge.CanCreate, bridge.CanPrompt} {
		if !dsh.Bridge.Can[needed] {
			return needed.Missing()
		}
	}
	switch {
	case from.RealCwd == "":
		return wording.New("handover-no-folder")
	case strings.TrimSpace(brief.Text) == "":
		return wording.New("handover-empty")
	case len(brief.Text) > bridge.MaxPromptBytes:
		return wording.New("handover-long", "limit", strconv.Itoa(bridge.MaxPromptBytes>>20)+" MiB")
	}
	return nil
}

// create makes the conversation beside the old one, set up as that is, and sends it the brief. Once it exists, its id
// comes with any error. The remark, if there is one, says how it differs from the old one.
func create(ctx context.Context, dsh *bridge.Client, from *catalog.Conversation, brief Brief) (id string, remark *wording.Reason, err error) {
	fresh := bridge.Successor{From: from.ID, Title: brief.Title}
	// A subagent belongs to no workspace itself.
	for _, member := range append(from.Owners(), from) {
		if member.Workspace != nil && member.RealCwd == from.RealCwd {
			fresh.WorkspaceID = member.Workspace.ID
		}
	}
	created, err := dsh.Create(ctx, fresh)
	if err != nil {
		return "", nil, err
	}
	if created.LostPreset != "" {
		remark = wording.New("handover-default-preset", "preset", created.LostPreset)
	}
	if err := dsh.Prompt(ctx, created.ID, bridge.Prompt{Text: brief.Text}); err != nil {
		return created.ID, remark, wording.New("handover-not-sent").Because(err)
	}
	return created.ID, remark, nil
}
