package startup

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/bits"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/scratch"
	"dsh-keeper/backend/internal/wording"
)

// The outcomes of a Trial.
const (
	Started  = "started"
	Failed   = "failed"
	TimedOut = "timed-out"
)

// UsualLimit is how long one start may take. The first on Windows can need most of it.
const UsualLimit = 90 * time.Second

// TrialRequest says how to try. Its zero value leaves all to Keeper.
type TrialRequest struct {
	Profile string `json:"profile,omitempty"`
	// FindPlugin goes on after a failure, with more and more plugins switched off.
	FindPlugin bool `json:"findPlugin,omitempty"`
	// Program is DSH's script or command. The page cannot name one.
	Program string        `json:"-"`
	Limit   time.Duration `json:"-"`
}

// Trial is what came of starting DSH on a copy of the configuration.
type Trial struct {
	Outcome string `json:"outcome"`
	// Detail is Why as English sentences.
	Detail  string          `json:"detail"`
	Why     *wording.Reason `json:"why"`
	Profile string          `json:"profile"`
	Program string          `json:"program"`
	At      int64           `json:"at"`
	// Output is what DSH printed, without stack traces and what may be credentials.
	Output string `json:"output"`
	// Suspects counts the plugins that are on. Guilty is null unless they were searched, and has those without which DSH starts.
	Suspects int           `json:"suspects"`
	Guilty   []boot.Plugin `json:"guilty"`

	digest string
}

// LastTrial is nil unless this process has made one on the configuration as it is now.
func (s *Service) LastTrial() *Trial {
	last := s.lastTrial.Load()
	if last != nil {
		if files, err := s.read(namesOf(last.Profile)); err == nil && digestOf(last.Profile, files) == last.digest {
			return last
		}
	}
	return nil
}

// Try starts DSH on a copy, and writes nothing to the home. Progress counts the starts.
func (s *Service) Try(ctx context.Context, request TrialRequest, progress change.Progress) (*Trial, error) {
	current, err := s.FreshState(ctx)
	if err != nil {
		return nil, err
	} else if current.Host.ReadOnly {
		return nil, current.Host.Why
	}
	// They only help to find the program.
	points, _ := state.ReadRestorePoints(current.Home)
	profile, setup := cmp.Or(request.Profile, usualProfile(current, points)), s.setupOf(current)
	if profile != boot.WebProfile && !slices.Contains(config.Profiles(current.Home), profile) || !setup.Surface(profile).HasWeb {
		return nil, wording.New("trial-no-profile", "profile", profile)
	}
	dsh, err := findProgram(current, points, profile, request.Program)
	if err != nil {
		return nil, err
	}
	files, err := s.read(namesOf(profile))
	if err != nil {
		return nil, err
	}
	// The user may edit the files meanwhile.
	setup.Instead = map[string][]byte{}
	for _, name := range namesOf(profile) {
		setup.Instead[current.Home.Join(name)] = files[name]
	}
	folder, err := scratch.New()
	if err != nil {
		return nil, wording.Of(err)
	}
	defer func() { _ = folder.Remove() }()
	runner := runner{dsh: dsh, limit: cmp.Or(request.Limit, UsualLimit), homeCopy: &homeCopy{
		Folder: folder, setup: setup, profile: profile, surface: setup.Surface(profile), files: files, brought: map[string]bool{},
		realFolders: realFolders(current.Home, profile),
	}}
	trial, err := s.carryOut(ctx, runner, request.FindPlugin, progress)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(wording.Of(err)))
	}
	s.User.Log.Info("trial", "outcome", trial.Outcome, "suspects", trial.Suspects, "guilty", len(trial.Guilty))
	s.lastTrial.Store(trial)
	return trial, nil
}

// usualProfile is the one that last started, or else the one that the home was made for.
func usualProfile(current *change.State, points []state.RestorePoint) string {
	if len(points) > 0 && fsx.Exists(current.Home.Join("profiles", points[0].Profile)) {
		return points[0].Profile
	} else if fsx.Exists(current.Home.Join("profiles", boot.DesktopProfile, config.ManifestName)) {
		return boot.DesktopProfile
	}
	return boot.WebProfile
}

func (s *Service) carryOut(ctx context.Context, r runner, findPlugin bool, progress change.Progress) (*Trial, error) {
	suspects := slices.DeleteFunc(r.setup.Plugins(), func(plugin boot.Plugin) bool {
		return !plugin.On || plugin.Profile != "" && plugin.Profile != r.profile
	})
	trial := &Trial{Profile: r.profile, Program: r.dsh[len(r.dsh)-1], Suspects: len(suspects), digest: digestOf(r.profile, r.files)}
	if err := r.fill(ctx); err != nil {
		return nil, err
	}
	// The copy has no credentials, but a plugin may know where the real ones lie.
	all := maps.Clone(r.files)
	r.keyNames = config.SecretNames(strings.Join(os.Environ(), "\n"))
	for _, name := range []string{config.CredentialsName, config.EnvName} {
		all[name], _ = s.Cache.Read(s.Layout().Join(name))
		text, _ := config.Decode(all[name])
		r.keyNames = append(r.keyNames, config.SecretNames(text)...)
	}
	outcome, output, err := r.start(ctx, nil)
	// A first start is the slowest, so a later one would succeed whichever plugin was off.
	if err == nil && findPlugin && outcome == TimedOut {
		outcome, output, err = r.start(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	trial.Outcome, trial.Output = outcome, config.Scrub(r.readable(output), all)
	trial.Why = wording.New("trial-"+outcome, "profile", r.profile, "seconds", strconv.Itoa(int(r.limit.Seconds())))
	if outcome == Started && leftOut().MatchString(output) {
		trial.Why.Cause = wording.New("trial-partly")
	}
	if findPlugin && outcome != Started {
		starts := 1
		guilty, err := findGuilty(len(suspects), func(off []int) (bool, error) {
			progress.Report(starts, max(starts+1, 3+bits.Len(uint(len(suspects)))))
			starts++
			outcome, _, err := r.start(ctx, jsonx.List(off, func(at int) string { return suspects[at].ID }))
			return outcome == Started, err
		})
		if err != nil {
			return nil, err
		}
		trial.Guilty = jsonx.List(guilty, func(at int) boot.Plugin { return suspects[at] })
		names := jsonx.List(trial.Guilty, func(plugin boot.Plugin) string { return plugin.Name })
		if trial.Why.Cause = wording.New("trial-guilty", "plugins", strings.Join(names, ", ")); len(guilty) == 0 {
			trial.Why.Cause = wording.New("trial-no-guilty")
		}
	}
	trial.Detail, trial.At = trial.Why.Error(), time.Now().UnixMilli()
	return trial, nil
}

// findGuilty gives plugins without which DSH was seen to start, and none that it could keep. DSH fails with all of them on.
// It gives none if DSH also fails with all of them off.
func findGuilty(count int, startsWithout func(off []int) (bool, error)) (guilty []int, failure error) {
	known := map[string]bool{"": false}
	starts := func(off []int) bool {
		off = slices.Compact(slices.Sorted(slices.Values(off)))
		key := strings.Join(jsonx.List(off, strconv.Itoa), " ")
		if _, tried := known[key]; !tried && failure == nil {
			var err error
			known[key], err = startsWithout(off)
			failure = errors.Join(failure, err)
		}
		return known[key]
	}
	// A plugin tends to need those before it, so only the end of the list is cut off.
	from := func(first int) []int {
		off := slices.Clone(guilty)
		for ; first < count; first++ {
			off = append(off, first)
		}
		return off
	}
	if !starts(from(0)) {
		return nil, failure
	}
	for good := 0; !starts(guilty) && failure == nil; good++ {
		for bad := count; bad-good > 1; {
			if middle := (good + bad) / 2; starts(from(middle)) {
				good = middle
			} else {
				bad = middle
			}
		}
		guilty = append(guilty, good)
	}
	// One may have failed only for want of a later one.
	for at := range slices.Backward(guilty) {
		if others := slices.Delete(slices.Clone(guilty), at, at+1); starts(others) {
			guilty = others
		}
	}
	return guilty, failure
}
