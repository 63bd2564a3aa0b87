package window

import "dsh-keeper/backend/cli"

// Resume tells a page where to start, and takes what the next one is to get back.
type Resume struct{ shell *Shell }

// TakeTarget gives what the page is to show, once. It is kept because a page that is loading misses events.
func (r *Resume) TakeTarget() cli.Target {
	<-r.shell.started
	if target := r.shell.toShow.Swap(nil); target != nil {
		if target.FromDSH {
			r.shell.screen.TakeFront()
		}
		return *target
	}
	return cli.Target{}
}

// BackToDSH puts DSH in front again. A window that opened only for DSH's page is closed, and any other minimised.
func (r *Resume) BackToDSH() error {
	s := r.shell
	url, err := withHome(s, func(h *home) (string, error) { return h.service.Bridge.RaiseURL(h.ctx), nil })
	if url != "" {
		s.passForeground()
		err = s.screen.OpenURL(url)
	}
	s.mutex.Lock()
	closing := s.life.forDSH && !s.link.SameProcess
	s.mutex.Unlock()
	s.screen.StepBack(closing)
	return err
}

// Kept gives all that Keep was given since Keeper started.
func (r *Resume) Kept() map[string]string {
	<-r.shell.started
	return r.shell.keptValues()
}

// Keep holds a value in memory until Keeper quits. An empty one removes it.
func (r *Resume) Keep(key, value string) {
	r.shell.mutex.Lock()
	if r.shell.kept[key] = value; value == "" {
		delete(r.shell.kept, key)
	}
	r.shell.mutex.Unlock()
	// A new tray is given them all.
	_ = r.shell.tray.Load().Keep(key, value)
}

// Hold keeps a closed window's process, for as long as the page has typed text that Keep does not cover.
func (r *Resume) Hold(held bool) { r.shell.live(func(life *lifetime) { life.held = held }) }
