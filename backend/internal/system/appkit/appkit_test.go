package appkit

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALogoutIsAnsweredOnlyOnceTheWorkIsFinished(t *testing.T) {
	finish, steps := make(chan struct{}), make(chan string, 2)
	delegate := Delegate{Close: func() {
		<-finish
		steps <- "closed"
	}}
	assert.EqualValues(t, 2, delegate.shouldTerminate(func() { steps <- "replied" }), "NSTerminateLater")
	close(finish)
	assert.Equal(t, []string{"closed", "replied"}, []string{<-steps, <-steps})
}

func TestTheDockIconRaisesTheWindowOffTheMainThread(t *testing.T) {
	raised := make(chan struct{})
	assert.False(t, Delegate{Raise: func() { raised <- struct{}{} }}.shouldReopen())
	<-raised
}
