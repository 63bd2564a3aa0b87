// Package toastkeys looks after the registry keys that Wails writes so that Windows can show Keeper's
// notifications and report a click on one. Other systems have no such thing.
package toastkeys
