// Package reveal shows a file or folder in the file manager, or an address in the browser. It never opens a file, which might run it.
package reveal

import "os/exec"

// launch does not wait, because a file manager may keep running for as long as its window is open.
func launch(manager *exec.Cmd) error {
	if err := manager.Start(); err != nil {
		return err
	}
	go func() { _ = manager.Wait() }()
	return nil
}
