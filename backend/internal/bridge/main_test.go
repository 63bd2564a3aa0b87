package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"dsh-keeper/backend/internal/dsh/layout"
)

// launchesFile is where the test binary, started by the plugin in Keeper's place, notes each start.
const launchesFile = "launches.jsonl"

// TestMain lets the test binary play the two other programs that the tests need.
func TestMain(m *testing.M) {
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 2 && args[0] == "--home" && args[2] == "changes":
		// A test may leave a conversation's own answer in the home.
		own, _ := os.ReadFile(layout.Home{Dir: args[1]}.Join(args[len(args)-1] + ".changes"))
		fmt.Println(cmp.Or(string(own), `{"files": 2, "turns": [{"turn": 1, "files": 2}]}`))
	case len(args) > 1 && args[0] == "--home":
		err = noteLaunch(args)
	case len(args) == 3 && args[0] == "hold":
		err = holdUntilKilled(layout.Home{Dir: args[1]}, args[2])
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type launch struct {
	Args      []string
	RunAsNode string
}

func noteLaunch(args []string) error {
	file, err := os.OpenFile(filepath.Join(args[1], launchesFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return json.NewEncoder(file).Encode(launch{args, os.Getenv("ELECTRON_RUN_AS_NODE")})
}

func holdUntilKilled(home layout.Home, id string) error {
	for _, client := range Find(context.Background(), home) {
		release, err := client.Hold(context.Background(), []string{id})
		if err != nil {
			return err
		}
		fmt.Println("held")
		_, _ = io.Copy(io.Discard, os.Stdin)
		release()
	}
	return nil
}
