package reveal

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/system/sessionbus"
)

// The bus may have to start the file manager first.
const managerTimeout = 10 * time.Second

// Show selects an absolute path in the file manager, or opens its folder where no manager can select.
func Show(path string) error {
	if selectItem(path) == nil {
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		path = filepath.Dir(path)
	}
	return launch(exec.Command("xdg-open", path))
}

func selectItem(path string) error {
	bus, err := sessionbus.Shared()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), managerTimeout)
	defer cancel()
	address := url.URL{Scheme: "file", Path: path}
	return bus.Object("org.freedesktop.FileManager1", "/org/freedesktop/FileManager1").
		CallWithContext(ctx, "org.freedesktop.FileManager1.ShowItems", 0, []string{address.String()}, "").Err
}
