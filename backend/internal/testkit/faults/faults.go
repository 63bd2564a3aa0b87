// Package faults lets a test fill the disk, cut the power or look at the files at a chosen step of a change.
package faults

import (
	"strings"
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

// Hook is an fsx.Writer's Before.
type Hook func(op, path string) error

// Injector lets a test add and remove hooks while its Writer is in use.
type Injector struct{ hooks sync.Map }

// Writer calls the hooks that the Injector has at the time of each change.
func (i *Injector) Writer() fsx.Writer {
	return fsx.Writer{Before: func(op, path string) error {
		for hook := range i.hooks.Range {
			if err := (*hook.(*Hook))(op, path); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Intercept calls hook before every change, until remove is called.
func (i *Injector) Intercept(hook Hook) (remove func()) {
	i.hooks.Store(&hook, nil)
	return func() { i.hooks.Delete(&hook) }
}

// InterceptIn is Intercept for the changes below a folder.
func (i *Injector) InterceptIn(folder string, hook Hook) (remove func()) {
	given, resolved := fsx.Child(folder, ""), fsx.Child(fsx.Resolve(folder), "")
	return i.Intercept(func(op, path string) error {
		if !strings.HasPrefix(path, given) && !strings.HasPrefix(path, resolved) {
			return nil
		}
		return hook(op, path)
	})
}
