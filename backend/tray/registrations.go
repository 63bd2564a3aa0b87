package tray

import (
	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/system/autostart"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/internal/system/toastkeys"
	"dsh-keeper/backend/keeper"
)

// HiddenFlag starts Keeper in the tray alone.
const HiddenFlag = "--hidden"

// Registrations lists what Keeper registers with the system, so that an uninstall can remove it.
func Registrations() []uninstall.Registration {
	return []uninstall.Registration{
		{ID: "login", Find: autostart.Places, Remove: func() error { return autostart.Set(false) }},
		{ID: "notifications", Find: toastkeys.Find, Remove: toastkeys.Remove},
	}
}

// SetStartsAtLogin has the system start Keeper in the tray, or no longer.
func SetStartsAtLogin(on bool) error {
	program, err := programs.Main()
	if err != nil {
		return err
	}
	return autostart.Set(on, program, HiddenFlag)
}

// RepairLogin updates the login entry after the program was moved or renamed.
func RepairLogin() {
	program, err := programs.Main()
	if err == nil {
		err = autostart.Repair(program, HiddenFlag)
	}
	if err != nil {
		logbook.Log().Warn("cannot repair the start at login", "error", err)
	}
}

// OfferInDSH tells DSH's page which program to start.
// Both processes write that page's state, so both call this.
func OfferInDSH(service *keeper.Service) {
	if program, err := programs.Main(); err == nil {
		service.Bridge.SetWindow(program)
	}
}
