package connection

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/wording"
)

// ItemID is the id of the one item of a connect or a disconnect.
const ItemID = "bridge"

// AnswerPoll is the pause between two looks for DSH's answer.
const AnswerPoll = 100 * time.Millisecond

// ConnectRequest installs the bridge.
type ConnectRequest struct{ change.Selection }

// Action implements change.Request.
func (ConnectRequest) Action() string { return "connect" }

// DisconnectRequest removes the bridge.
type DisconnectRequest struct{ change.Selection }

// Action implements change.Request.
func (DisconnectRequest) Action() string { return "disconnect" }

// Connector is handed what it needs of the open home.
type Connector struct {
	Catalog *catalog.Catalog
	Home    layout.Home
	// Installed is called once the bridge is in place. It gives how long a running DSH may take to load it.
	Installed func(context.Context) time.Duration
}

// Connect declares the action.
func (c Connector) Connect() change.Action {
	return c.action(&ConnectRequest{}, c.planConnect, bridge.Install, c.awaitBridge)
}

// Disconnect declares the action.
func (c Connector) Disconnect() change.Action {
	return c.action(&DisconnectRequest{}, c.planDisconnect, bridge.Remove, func(context.Context, *change.Item) {})
}

func (c Connector) action(request change.Request, plan func(*change.Item), write func(layout.Home) error, then func(context.Context, *change.Item)) change.Action {
	preview := func() *change.Item {
		item := &change.Item{ID: ItemID, Action: request.Action(), Status: change.Planned}
		plan(item)
		return item
	}
	apply := func(ctx context.Context, engine *change.Engine, _ change.Request, _ func() ([]*change.Item, error)) (items []*change.Item, err error) {
		err = engine.Locked(ctx, func() error {
			if items = append(items, preview()); items[0].Status == change.Planned {
				items[0].Conclude(write(c.Home))
			}
			return nil
		})
		for _, item := range items {
			if item.Status == change.Done {
				then(ctx, item)
			}
			for _, file := range item.Files {
				file.Status = item.Status
			}
		}
		engine.Hooks.Log(request.Action(), change.Results(items), err)
		return items, err
	}
	return change.Action{Request: request, Preview: preview, Apply: apply}
}

func (c Connector) planDisconnect(item *change.Item) {
	if installed, err := bridge.Inspect(c.Home); !item.Refuse(err) && installed == bridge.Absent {
		item.Why = wording.New("connect-absent")
	}
}

func (c Connector) planConnect(item *change.Item) {
	changes, err := bridge.Plan(c.Home)
	if item.Refuse(err) {
		return
	}
	if installed, _ := bridge.Inspect(c.Home); installed == bridge.Current {
		item.Why = wording.New("connect-present")
	}
	item.Text = changes.Block
	item.Files = []*change.File{{Path: changes.PackageFolder, Status: change.Planned}, {Path: changes.PatchFile, Status: change.Planned}}
}

// awaitBridge says what became of an install, and what the user must do if DSH did not pick it up.
func (c Connector) awaitBridge(ctx context.Context, item *change.Item) {
	ctx, stop := context.WithTimeout(ctx, c.Installed(ctx))
	defer stop()
	for ; ctx.Err() == nil; time.Sleep(AnswerPoll) {
		status := c.Catalog.LookForHost(ctx)
		if status.Stopped {
			item.Why = wording.New("connect-next-start")
			return
		}
		// The plugin answers before DSH has handed it all its services.
		if slices.ContainsFunc(status.Answering, func(client *bridge.Client) bool { return client.Current && client.Can[bridge.CanArchive] }) {
			item.Why, item.NextStep = wording.New("connect-done"), "reload"
			return
		}
	}
	item.Why, item.NextStep = wording.New("connect-restart"), "restart"
}
