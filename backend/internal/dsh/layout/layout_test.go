package layout

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProjectKeysAreSpelledAsDSHSpellsThem(t *testing.T) {
	for cwd, key := range map[string]string{
		"":                            "_no-cwd",
		"/":                           "--root--",
		"/srv/app/":                   "--srv-app---",
		`D:\Work\Two Words`:           "--D-Work-Two~0020Words--",
		`\\nas\team`:                  "--nas-team--",
		"/-a/~b/.c_d":                 "--a-~007Eb-.c_d--",
		"/数据/😀":                       "--~6570~636E-~D83D~DE00--",
		"/" + strings.Repeat("数", 70): "--" + strings.Repeat("~6570", 50) + "~--",
	} {
		assert.Equal(t, key, ProjectKey(cwd), cwd)
	}
}

func TestAnyIDIsOneSafeFolderNameThatDecodesToIt(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 1)), []rune(`a.0~/\: é数😀E`)
	for range 2000 {
		id := make([]rune, 1+random.IntN(6))
		for i := range id {
			id[i] = alphabet[random.IntN(len(alphabet))]
		}
		name := EncodeSegment(string(id))
		require.Regexp(t, `^[A-Za-z0-9._~-]+$`, name)
		require.NotContains(t, []string{".", ".."}, name)
		require.Equal(t, string(id), DecodeSegment(name))
	}
}

func TestTheHomeFollowsDSHsRule(t *testing.T) {
	user, other := t.TempDir(), t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for _, c := range []struct{ configured, variable, want string }{
		{"", "", filepath.Join(user, ".dsh")},
		{"", "  ", filepath.Join(user, ".dsh")},
		{"", other, other},
		{"~/work", other, filepath.Join(user, "work")},
		{"", "~", user},
	} {
		t.Setenv("DSH_HOME", c.variable)
		home, err := Resolve(c.configured)
		require.NoError(t, err)
		assert.Equal(t, Home{Dir: c.want}, home, "%+v", c)
	}
}
