// Package console lets commands print from the windowed exe, to which Windows gives no console of its own, and
// keeps their JSON readable in any code page.
package console
