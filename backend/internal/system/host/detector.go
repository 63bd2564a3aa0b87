// Package host tells whether DSH is running on a home. DSH leaves no pid file, so the evidence is
// the bridge's answer, the process list, the conversations' leases, and logs that grow.
package host

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/lease"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Log is a conversation's current log, as the caller last saw it.
type Log struct {
	Dir, Path string
	Size      int64
	ModTime   time.Time
}

// Process is one running DSH. Started is zero when the system does not tell.
type Process struct {
	PID     int       `json:"pid"`
	Started time.Time `json:"-"`
	// Scripted is true for a DSH that a program drives, such as a headless one.
	Scripted bool `json:"-"`
	// HomeKnown is false for one that may run on another home.
	HomeKnown bool `json:"-"`
	// Profile is the one that it runs, and Runtime and Script are its program. Each is empty where that is not known.
	Profile, Runtime, Script string `json:"-"`
	desktop                  bool
}

// Status is the result of one Detect.
type Status struct {
	// Stopped is true only when nothing suggests a running DSH.
	Stopped bool
	// ReadOnly says that DSH's state cannot be known from this system, and that nothing in the home may be changed.
	ReadOnly bool
	// Bridge is the way into DSH when exactly one runs, with this Keeper's plugin. Otherwise it is nil.
	Bridge *bridge.Client
	// Answering are all the bridges that answer, usable or not.
	Answering []*bridge.Client
	// Hosts run on this home, or on one that cannot be told.
	Hosts []Process
	// Held has the Dir of each log whose lease another process holds.
	Held map[string]bool
	// Why says why the state is what it is, and what to do about it.
	Why *wording.Reason
}

// Since is the earliest start of a host, or zero if none is known.
func (s Status) Since() time.Time {
	var earliest time.Time
	for _, host := range s.Hosts {
		if !host.Started.IsZero() && (earliest.IsZero() || host.Started.Before(earliest)) {
			earliest = host.Started
		}
	}
	return earliest
}

// Detector watches one home. It is safe for concurrent use.
type Detector struct {
	// FindHosts and FindBridges ask the system.
	FindHosts   func(context.Context) ([]Process, error)
	FindBridges func(context.Context) []*bridge.Client
	now         func() time.Time
	inWSL       bool

	mutex  sync.Mutex
	growth growth
}

// NewDetector makes a Detector for a home, which need not exist yet.
func NewDetector(home string) *Detector {
	return &Detector{
		FindHosts:   func(ctx context.Context) ([]Process, error) { return findHosts(ctx, home) },
		FindBridges: func(ctx context.Context) []*bridge.Client { return bridge.Find(ctx, layout.Home{Dir: home}) },
		now:         time.Now,
		inWSL:       fsx.InWSL(home),
	}
}

// ReadOnly gives the reason why nothing in the home may be changed from this system, or nil.
func (d *Detector) ReadOnly() error {
	if d.inWSL {
		return fsx.ErrInWSL.New()
	}
	return nil
}

// Appeared says whether a DSH runs besides the known ones. It fails closed: a process list that cannot be read counts.
func (d *Detector) Appeared(ctx context.Context, known ...int) bool {
	answering := d.FindBridges(ctx)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	hosts, err := d.look(ctx, answering)
	return d.inWSL || err != nil || slices.ContainsFunc(hosts, func(host Process) bool { return !slices.Contains(known, host.PID) })
}

// Detect weighs all the evidence. Growth is measured against the previous call's logs.
func (d *Detector) Detect(ctx context.Context, logs []Log) Status {
	if d.inWSL {
		return Status{ReadOnly: true, Why: fsx.ErrInWSL.New()}
	}
	dirs := make([]string, len(logs))
	for i, log := range logs {
		dirs[i] = log.Dir
	}
	status := Status{Held: lease.Held(dirs), Answering: d.FindBridges(ctx)}

	d.mutex.Lock()
	hosts, err := d.look(ctx, status.Answering)
	growing := d.growth.unexplained(logs, d.now())
	d.mutex.Unlock()

	status.Hosts = hosts
	switch {
	case err != nil:
		status.Why = wording.New("host-no-process-list", "detail", wording.Detail(err))
	case len(hosts) == 1 && len(status.Answering) == 1:
		status.Bridge, status.Why = usableBridge(status.Answering[0], status.Held)
	case len(hosts) > 0:
		status.Why = describe(hosts)
	case len(status.Held) > 0:
		status.Why = wording.New("host-lease-held", "path", slices.Min(slices.Collect(maps.Keys(status.Held))))
	case growing != "":
		status.Why = wording.New("host-log-growing", "path", growing)
	default:
		status.Stopped, status.Why = true, wording.New("host-stopped")
	}
	return status
}

func (d *Detector) look(ctx context.Context, answering []*bridge.Client) ([]Process, error) {
	hosts, err := d.FindHosts(ctx)
	hosts = withBridged(hosts, answering)
	if err == nil {
		d.growth.noteHosts(len(hosts) > 0, d.now())
	}
	return hosts, err
}

func describe(hosts []Process) *wording.Reason {
	pids := make([]string, len(hosts))
	for i, host := range hosts {
		pids[i] = strconv.Itoa(host.PID)
	}
	code := "host-running"
	switch {
	case !slices.ContainsFunc(hosts, func(host Process) bool { return host.HomeKnown }):
		code = "host-home-unknown"
	case len(hosts) > 1:
		code = "host-several"
	case hosts[0].desktop:
		code = "host-running-desktop"
	}
	return wording.New(code, "pid", strings.Join(pids, ", "))
}
