//go:build !darwin

package desktop

import (
	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/tray"
)

// Run is the tray's process, until the user quits. If Keeper already runs, it hands the launch over and returns.
func Run(launch cli.Launch, findWindow func() (string, error)) error {
	if handOverToFirstRelease() {
		return nil
	}
	PassForeground()
	listener, err := tray.Claim(&launch)
	if listener == nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	window, err := findWindow()
	if err != nil {
		return err
	} else if !programs.HasDisplay() {
		return wording.New("window-no-display")
	}
	logbook.NoteStart()
	defer logbook.Log().Info("quit")
	t := tray.New()
	OnSignal(t.Quit)
	go t.AnswerAll(listener)
	desktop := Start(t)
	defer desktop.Stop()
	t.Start(launch, desktop, tray.WindowProcess{Program: window, TrayAddress: listener.Address})
	tray.RepairLogin()
	return t.Wait()
}
