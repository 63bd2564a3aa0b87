package desktop

import (
	"os"
	"os/signal"
	"syscall"
)

// OnSignal calls quit when the process is asked to end, so that a change can finish first.
func OnSignal(quit func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Under nohup SIGHUP is ignored, and listening for it would override that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		quit()
	}()
}
