package alerts

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/host"
)

// waitLimit only turns a hang into a failure.
const waitLimit = time.Minute

// testTiming makes no outcome depend on speed: a connected bridge always wins, and an unseen writer never expires.
var testTiming = timing{minAge: 50 * time.Millisecond, bridgeFirst: time.Hour, lookForHost: 50 * time.Millisecond, unseenHost: time.Hour}

// keeper runs a Tracker as the service does.
type keeper struct {
	*Tracker
	t      testing.TB
	alerts chan arrival
	// frozen stops the Views, and rounds counts the looks for DSH.
	frozen atomic.Bool
	rounds atomic.Int64
	stop   func()
}

type arrival struct {
	Alert
	at time.Time
}

func startKeeper(t testing.TB, home string, timing timing) *keeper {
	t.Helper()
	reader := catalog.New(layout.Home{Dir: home}, host.NewDetector(home))
	k := &keeper{Tracker: newTracker(reader, timing), t: t, alerts: make(chan arrival, 1000)}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	k.stop = func() { cancel(); running.Wait() }
	t.Cleanup(k.stop)

	woken, ready := make(chan struct{}, 1), make(chan struct{})
	running.Go(func() { reader.Watch(ctx, woken) })
	running.Go(func() {
		k.Run(ctx, func() { close(ready) }, func(alert Alert) { k.alerts <- arrival{alert, time.Now()} })
	})
	running.Go(func() { k.keepViewing(ctx, woken) })
	select {
	case <-ready:
	case <-time.After(waitLimit):
		t.Fatal("the first look at the logs never ended")
	}
	return k
}

func (k *keeper) keepViewing(ctx context.Context, woken <-chan struct{}) {
	looks := time.NewTicker(k.timing.lookForHost)
	defer looks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-woken:
			time.Sleep(k.timing.minAge / 2)
			if !k.frozen.Load() {
				_, _ = k.catalog.View(ctx)
			}
		case <-looks.C:
			k.catalog.LookForHost(ctx)
			k.rounds.Add(1)
		}
	}
}

func (k *keeper) next() arrival {
	k.t.Helper()
	select {
	case alert := <-k.alerts:
		return alert
	case <-time.After(waitLimit):
		k.t.Fatal("no alert came")
		return arrival{}
	}
}

// expect takes the next alert, so it also shows that nothing came before it.
func (k *keeper) expect(kind, id string) Alert {
	k.t.Helper()
	alert := k.next().Alert
	require.Equal(k.t, kind+" "+id, alert.Kind+" "+alert.ID, "%+v", alert)
	return alert
}

func (k *keeper) await(what string, reached func() bool) {
	k.t.Helper()
	require.Eventually(k.t, reached, waitLimit, 5*time.Millisecond, what)
}

// awaitLedger waits until the Tracker has taken in something that it does not announce.
func (k *keeper) awaitLedger(what string, reached func(*ledger) bool) {
	k.t.Helper()
	k.await(what, func() bool {
		k.mutex.Lock()
		defer k.mutex.Unlock()
		return reached(k.ledger)
	})
}
