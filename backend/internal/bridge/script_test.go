package bridge

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// script is a Node program of testdata that evaluates the expressions it is sent.
type script struct {
	do func(expression string, values ...any) string
}

// fake is the stand-in for DSH 0.2, with the real plugin in it.
type fake struct {
	script
	*Client
	t    *testing.T
	home layout.Home
	url  string
}

func startFake(t *testing.T, profile string) *fake {
	t.Helper()
	dshtest.Installed(t)
	f := &fake{t: t, home: installedHome(t)}
	standIn, url := dshtest.StartSecondGeneration(t, f.home.Dir, realFolder(t), profile)
	f.do, f.url = standIn.Do, url
	f.Client = awaitBridge(t, f.home)
	return f
}

// steps gives what was done to the fake since the last call.
func (f *fake) steps() (steps []string) {
	require.NoError(f.t, json.Unmarshal([]byte(f.do("dsh.steps.splice(0)")), &steps))
	return steps
}

func startBrowser(t *testing.T) script {
	t.Helper()
	return script{dshtest.StartBrowser(t).Do}
}
