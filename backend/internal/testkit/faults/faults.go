// Package faults lets a test fill the disk, cut the power or look at the files at a chosen step of a change.
package faults

import (
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

// Injector lets a test add and remove hooks while its Writer is in use.
type Injector struct{ hooks sync.Map }

// Writer calls the hooks that the Injector has at the time of each change.
func (i *Injector) Writer() fsx.Writer {
	return fsx.Writer{Before: func(op, path string) error {
		for hook := range i.hooks.Range {
			if err := (*hook.(*fsx.Hook))(op, path); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Intercept calls hook before every change, until remove is called.
func (i *Injector) Intercept(hook fsx.Hook) (remove func()) {
	i.hooks.Store(&hook, nil)
	return func() { i.hooks.Delete(&hook) }
}

// InterceptIn is Intercept for the changes below a folder.
func (i *Injector) InterceptIn(folder string, hook fsx.Hook) (remove func()) {
	return i.Intercept(hook.Below(folder))
}
