//go:build dev

package native

import "os"

// Wails serves the folder in the variable assetdir instead, when that is set.
var page = os.DirFS("frontend/dist")

// Browser tests run side by side, and beside the developer's own Keeper.
const singleInstance = false
