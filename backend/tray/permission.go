package tray

import (
	"cmp"
	"sync"

	"dsh-keeper/backend/internal/wording"
)

// Permission sends notifications on a system that first asks the user, who may take minutes to answer.
type Permission struct {
	// Check says whether they are allowed now. Ask shows the system's question, if it has not been answered, and waits.
	Check, Ask func() (bool, error)
	Show       func(Notification) error

	mutex  sync.Mutex
	asking bool
	// held is the latest notification that came while the question was open.
	held *Notification
}

// Send never waits for the user, since the alert's sound, the menu and later alerts would wait too.
func (p *Permission) Send(notification Notification) error {
	allowed, err := p.Check()
	if allowed {
		return p.Show(notification)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.held = &notification
	if !p.asking {
		p.asking = true
		go p.ask()
	}
	return cmp.Or(err, error(wording.New("notifications-not-allowed")))
}

// Withdraw drops a notification that waits for the answer.
func (p *Permission) Withdraw(key string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.held != nil && p.held.Key == key {
		p.held = nil
	}
}

func (p *Permission) ask() {
	allowed, _ := p.Ask()
	p.mutex.Lock()
	held := p.held
	p.asking, p.held = false, nil
	p.mutex.Unlock()
	if allowed && held != nil {
		_ = p.Show(*held)
	}
}
