package reveal

import (
	"time"

	"github.com/pkg/browser"
)

// openerTimeout is how long a failure is waited for. An opener that starts the browser may last as long as that does.
const openerTimeout = 3 * time.Second

// OpenURL hands an address to the program that the system has for its scheme. The caller decides which schemes are safe.
func OpenURL(address string) error {
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenURL(address) }()
	select {
	case err := <-ended:
		return err
	case <-time.After(openerTimeout):
		return nil
	}
}
