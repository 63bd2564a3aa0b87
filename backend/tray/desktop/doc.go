// Package desktop puts the tray on the screen: the icon, its menu and the system's notifications. It needs no cgo and no
// toolkit, except on macOS, where the tray is part of the window's process.
package desktop

import _ "embed"

// AppIcon is a PNG.
//
//go:embed icons/app.png
var AppIcon []byte
