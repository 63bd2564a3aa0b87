package desktop

import (
	_ "embed"

	"dsh-keeper/backend/tray"
)

var (
	//go:embed icons/app.ico
	appIcon []byte
	//go:embed icons/warning.ico
	warningIcon []byte
	//go:embed icons/waiting.ico
	waitingIcon []byte
)

func menuText(label string) string { return tray.ForWindowsMenu(label) }
