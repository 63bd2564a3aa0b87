// Package native puts the shell on the screen: Wails's window, the tray icon and the system's notifications.
// Build tags choose what Run does.
package native
