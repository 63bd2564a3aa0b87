package tray

import (
	"errors"
	"io"
	"net/rpc"
	"net/rpc/jsonrpc"
	"time"

	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/internal/wording"
)

// callTimeout keeps a frozen tray from freezing the window for good.
const callTimeout = 15 * time.Second

// ErrStopped says that no tray answers.
const ErrStopped wording.Kind = "window-tray-stopped"

// Client is a connection to the tray. On a nil Client every call fails with ErrStopped.
type Client struct{ calls *rpc.Client }

// NewClient takes over the connection.
func NewClient(connection io.ReadWriteCloser) *Client { return &Client{jsonrpc.NewClient(connection)} }

// Close ends the calls that wait.
func (c *Client) Close() {
	if c != nil {
		_ = c.calls.Close()
	}
}

func callUntil[Result any](c *Client, timeout <-chan time.Time, method string, argument any) (nothing Result, _ error) {
	if c == nil {
		return nothing, ErrStopped.New()
	}
	var result Result
	answered := make(chan error, 1)
	go func() { answered <- c.calls.Call("Calls."+method, argument, &result) }()
	select {
	case err := <-answered:
		if _, refused := errors.AsType[rpc.ServerError](err); err == nil || refused {
			return result, err
		}
	case <-timeout:
	}
	return nothing, ErrStopped.New()
}

func call[Result any](c *Client, method string, argument any) (Result, error) {
	return callUntil[Result](c, time.After(callTimeout), method, argument)
}

func (c *Client) tell(method string, argument any) error {
	outcome, err := call[Outcome](c, method, argument)
	if outcome.Why != nil {
		return outcome.Why
	}
	return err
}

// Launch hands a second launch over. Its home must be an absolute path.
func (c *Client) Launch(launch cli.Launch) error {
	return c.tell("Launch", Handover{launch, programs.Display()})
}

// Attach makes the caller the one window. It brings what the page kept with an earlier tray, and gets all that is kept.
func (c *Client) Attach(kept map[string]string) (map[string]string, error) {
	return call[map[string]string](c, "Attach", kept)
}

// Peek gives the status at once, and acknowledges nothing.
func (c *Client) Peek() (Status, error) { return call[Status](c, "Peek", None{}) }

// Next says that the window has acted on a revision, and waits for another.
func (c *Client) Next(seen int) (Status, error) { return callUntil[Status](c, nil, "Next", seen) }

// Lists gives the window that the tray has just started its Lists, once, as JSON for the page.
func (c *Client) Lists() ([]byte, error) {
	packed, err := call[[]byte](c, "Lists", None{})
	if err != nil {
		return nil, err
	}
	return zstd.DecodeTo(nil, packed)
}

// Open switches homes. If a picked home or a sample cannot be opened, the open one stays.
func (c *Client) Open(wanted Home) error { return c.tell("Open", wanted) }

// LeaveSample opens the home that the sample took the place of, or else the one that a plain launch would.
func (c *Client) LeaveSample() error { return c.tell("LeaveSample", None{}) }

// Follow acts as a click on the tray does.
func (c *Client) Follow(target Target) error { return c.tell("Follow", target) }

// Prefer gives the tray the language, and the panel that the user looks at.
func (c *Client) Prefer(chosen preferences.Preferences) error { return c.tell("Prefer", chosen) }

// Reread has the tray look at every folder, since its watches do not cover them all.
func (c *Client) Reread() error { return c.tell("Reread", None{}) }

// Index has the tray update the index without its usual pause.
func (c *Client) Index() error { return c.tell("Index", None{}) }

// Damaged names the conversations in which a deep check found damage.
func (c *Client) Damaged(ids []string) error { return c.tell("Damaged", append([]string{}, ids...)) }

// TestAlert shows a notification, and plays the sound if that is asked for and not muted.
func (c *Client) TestAlert(withSound bool) error { return c.tell("TestAlert", withSound) }

// Keep stores a value for the next window, or removes it if it is empty.
func (c *Client) Keep(key, value string) error { return c.tell("Keep", map[string]string{key: value}) }

// Closed says that the user closed the window. Where no icon shows, Keeper then quits.
func (c *Client) Closed() error { return c.tell("Closed", None{}) }

// Leave says that the window exits on purpose.
func (c *Client) Leave() error { return c.tell("Leave", None{}) }
