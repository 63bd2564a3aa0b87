package bridge

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// handshakeTimeout is how long a frozen DSH can delay a list.
const handshakeTimeout = 1500 * time.Millisecond

// Find gives every bridge of a home that answers now, in the order of their process ids. It writes nothing.
func Find(ctx context.Context, home layout.Home) []*Client {
	pids := announced(home)
	clients := make([]*Client, len(pids))
	var handshakes sync.WaitGroup
	for i, pid := range pids {
		handshakes.Go(func() { clients[i] = connect(ctx, home, pid) })
	}
	handshakes.Wait()
	return slices.DeleteFunc(clients, func(client *Client) bool { return client == nil })
}

func presenceFolder(home layout.Home) string { return home.Keeper("bridge", "hosts") }

// announced gives the process ids that have a presence file.
func announced(home layout.Home) []int {
	entries, _ := os.ReadDir(presenceFolder(home))
	var pids []int
	for _, entry := range entries {
		digits, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if pid, err := strconv.ParseInt(digits, 10, 32); isJSON && err == nil && pid > 0 && entry.Type().IsRegular() {
			pids = append(pids, int(pid))
		}
	}
	slices.Sort(pids)
	return slices.Compact(pids)
}

// connect gives nil unless that process has a bridge that answers for this home.
func connect(ctx context.Context, home layout.Home, pid int) *Client {
	if alive, err := process.PidExistsWithContext(ctx, int32(pid)); err == nil && !alive {
		return nil
	}
	at := presence{PID: pid}
	if text, err := fsx.ReadJSON(filepath.Join(presenceFolder(home), strconv.Itoa(pid)+".json"), &at); text == nil || err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	var hello struct {
		PID                    int
		AwaitsPage             bool
		Home, Package, Profile string
		Started                bool
		Can                    map[Capability]bool
		Resident               map[string][]string
		Waiting                map[string]string
	}
	// A home that was copied while DSH ran has the presence file of the original.
	if at.call(ctx, "handshake", nil, &hello) != nil || hello.PID != pid || !layout.SameFolder(hello.Home, home.Dir) {
		return nil
	}
	return &Client{
		PID: pid, Current: hello.Package == embedded().name, Profile: hello.Profile, AwaitsPage: hello.AwaitsPage,
		Started: hello.Started, Can: hello.Can, Resident: hello.Resident, Waiting: hello.Waiting, at: at,
	}
}
