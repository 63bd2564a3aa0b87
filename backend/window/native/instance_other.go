//go:build (production || dev) && !linux

package native

import "github.com/wailsapp/wails/v2/pkg/options"

// handOver leaves it to Wails, which ends a second launch before it calls OnStartup.
func handOver(settings *options.App, onSecond func(options.SecondInstanceData)) bool {
	settings.SingleInstanceLock = &options.SingleInstanceLock{UniqueId: appID, OnSecondInstanceLaunch: onSecond}
	return false
}
