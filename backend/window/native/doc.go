// Package native puts the shell in Wails's window, and decides whether a process is the tray, the window or both.
// Build tags choose what Run does.
package native
