//go:build linux || (darwin && (production || dev))

package desktop

import _ "embed"

var (
	appIcon = AppIcon
	//go:embed icons/warning.png
	warningIcon []byte
	//go:embed icons/waiting.png
	waitingIcon []byte
)
