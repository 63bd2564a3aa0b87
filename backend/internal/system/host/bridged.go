package host

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/wording"
)

// withBridged adds the hosts that answer through a bridge, whatever their command lines look like.
func withBridged(hosts []Process, answering []*bridge.Client) []Process {
	for _, client := range answering {
		if !slices.ContainsFunc(hosts, func(host Process) bool { return host.PID == client.PID }) {
			hosts = append(hosts, Process{PID: client.PID, HomeKnown: true})
		}
	}
	return hosts
}

// usableBridge gives the only host's bridge back if changes may go through it.
func usableBridge(client *bridge.Client, held map[string]bool) (*bridge.Client, *wording.Reason) {
	pid := strconv.Itoa(client.PID)
	if !client.Current {
		return nil, wording.New("host-bridge-outdated", "pid", pid)
	}
	for _, dir := range slices.Sorted(maps.Keys(held)) {
		// A lease that this DSH does not account for is another one's.
		if _, resident := client.Resident[IDOf(dir)]; !resident {
			return nil, wording.New("host-lease-held", "path", dir)
		}
	}
	return client, wording.New("host-bridged", "pid", pid)
}

// IDOf gives the id that a conversation's folder is named for.
func IDOf(dir string) string { return layout.DecodeSegment(filepath.Base(dir)) }

// Resident says whether a bridge reports the conversation in memory, and what DSH is doing in it.
func (s Status) Resident(id string) (doing []string, resident bool) {
	for _, client := range s.Answering {
		busy, here := client.Resident[id]
		doing, resident = append(doing, busy...), resident || here
	}
	return doing, resident
}
