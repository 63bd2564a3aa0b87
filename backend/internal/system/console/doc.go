// Package console lets commands print from the windowed exe, to which Windows gives no console of its own.
package console
