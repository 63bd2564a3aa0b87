//go:build (production || dev) && unix

package native

import _ "embed"

var (
	//go:embed icons/app.png
	appIcon []byte
	//go:embed icons/warning.png
	warningIcon []byte
	//go:embed icons/waiting.png
	waitingIcon []byte
)

func menuText(label string) string { return label }
