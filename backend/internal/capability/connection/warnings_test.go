package connection

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
)

const grace = time.Minute

type watch struct {
	Monitor
	record state.Warnings
	now    time.Time
}

// see keeps a view up for some time, and gives the sentences that were announced.
func (w *watch) see(view *catalog.View, lasting time.Duration) (announced []string) {
	w.Grace = grace
	for end := w.now.Add(lasting); !w.now.After(end); w.now = w.now.Add(grace / 4) {
		next, fresh := w.Assess(w.record, view, true, w.now)
		w.record = next
		for _, why := range fresh {
			announced = append(announced, why.Error())
		}
	}
	return announced
}

func running(process host.Process, can ...bridge.Capability) *catalog.View {
	view := &catalog.View{Host: host.Status{Hosts: []host.Process{process}}}
	if len(can) > 0 {
		client := &bridge.Client{PID: process.PID, Current: true, Can: map[bridge.Capability]bool{}}
		for _, capability := range can {
			client.Can[capability] = true
		}
		view.Host.Answering = []*bridge.Client{client}
	}
	return view
}

var (
	app     = host.Process{PID: 7, HomeKnown: true}
	stopped = &catalog.View{}
)

func TestALostCapabilityIsNamedOnceAndHoldsUntilItIsBack(t *testing.T) {
	var w watch
	assert.Empty(t, w.see(running(app, bridge.CanArchive, bridge.CanHold), 2*grace), "what it never had is no loss")
	announced := w.see(running(app, bridge.CanArchive), 5*grace)
	if assert.Len(t, announced, 1) {
		assert.Contains(t, announced[0], bridge.CanHold.Missing().Error())
	}
	assert.Empty(t, w.see(stopped, 2*grace))
	assert.Empty(t, w.see(running(app, bridge.CanArchive), 2*grace))
	assert.Len(t, w.record.Warnings, 1)

	w.see(running(app, bridge.CanArchive, bridge.CanHold), 0)
	assert.Empty(t, w.record.Warnings)
}

func TestAStartingScriptedOrForeignDSHIsNoFault(t *testing.T) {
	var w watch
	for range 3 {
		assert.Empty(t, w.see(running(app), grace/2))
		assert.Empty(t, w.see(running(app, bridge.CanArchive, bridge.CanOpen), 0))
	}
	assert.Empty(t, w.see(running(host.Process{PID: 8, HomeKnown: true, Scripted: true}, bridge.CanAlert), 2*grace))
	assert.Empty(t, w.see(running(host.Process{PID: 9}), 2*grace))
	assert.Len(t, w.see(running(app), 2*grace), 1)
}

func TestANewerLogFormatIsNamedWhileSuchALogExists(t *testing.T) {
	var w watch
	future := &catalog.Conversation{Folder: &catalog.Folder{Name: sessionlog.Name{Format: 6}}}
	announced := w.see(&catalog.View{Conversations: []*catalog.Conversation{future}}, 3*grace)
	if assert.Len(t, announced, 1) {
		assert.Contains(t, announced[0], "format 6")
	}
	w.see(stopped, 0)
	assert.Empty(t, w.record.Warnings)
}
