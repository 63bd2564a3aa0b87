package window

import (
	"dsh-keeper/backend/internal/system/autostart"
	"dsh-keeper/backend/keeper"
)

const hiddenFlag = "--hidden"

// StartsAtLogin asks the system, whose entry is the only record.
func StartsAtLogin() (bool, error) { return autostart.Enabled() }

// SetStartsAtLogin has the system start Keeper in the tray, or no longer.
func SetStartsAtLogin(on bool) error { return autostart.Set(on, hiddenFlag) }

// RepairLogin follows a program that was moved or renamed.
func RepairLogin() {
	if err := autostart.Repair(hiddenFlag); err != nil {
		keeper.Log().Warn("cannot repair the start at login", "error", err)
	}
}
