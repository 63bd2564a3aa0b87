// Package winmsg takes Windows's messages from the windows that libraries make, which offer no callback for them.
package winmsg
