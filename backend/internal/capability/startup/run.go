package startup

import (
	"context"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/system/scratch"
)

const (
	// staysUp is how long DSH must go on answering. It may print its address and then fail.
	staysUp  = 2 * time.Second
	maxLines = 60
)

var (
	announced = lazy.Regexp(`dsh web: (http://127\.0\.0\.1:\d+)\D`)
	// leftOut is how DSH 0.2 says that it goes on without a plugin.
	leftOut = lazy.Regexp(`did not activate|skipping profile bundle`)
	// noise is a stack's frames, Node's quote of the line that threw, and DSH's address, which holds a token.
	noise = lazy.Regexp(`^\s*(at |\.\.\. \d+ |throw |\^+\s*$|[\]}],?\s*$|$)|^(file://|node:)\S+:\d+$|^Node\.js v|^dsh web: http|^Full diagnostics:`)
	cause = lazy.Regexp(`^\s*(\[cause\]: )?(\w*Error( \[\w+\])?: )?`)
)

// runner starts DSH on one copy, as often as it is asked.
type runner struct {
	*homeCopy
	dsh   program
	limit time.Duration
}

// start has ended DSH, and all that it started, by the time that it returns.
func (r runner) start(ctx context.Context, off []string) (outcome, output string, err error) {
	if err := r.configure(off); err != nil {
		return "", "", err
	}
	// These are plain words, because a .cmd file's arguments pass through the shell.
	args := []string{"--profile", r.copiedProfile(), "--patch", overlayName, "--no-open", "--host", "127.0.0.1", "--port", "0"}
	command := exec.Command(r.dsh[0], slices.Concat(r.dsh[1:], args)...)
	command.Dir, command.Env = r.Join("user"), r.environment()
	process, err := scratch.Start(command, command.Env[0])
	if err != nil {
		return "", "", err
	}
	limited, stop := context.WithTimeout(ctx, r.limit)
	defer stop()
	outcome = watch(limited, process)
	process.End()
	return outcome, process.Output(), ctx.Err()
}

func watch(ctx context.Context, process *scratch.Process) (outcome string) {
	var address string
	var askAgain <-chan time.Time
	for answered := false; ; {
		select {
		case <-process.Exited:
			return Failed
		case <-ctx.Done():
			return TimedOut
		case <-process.Printed:
			if match := announced().FindStringSubmatch(process.Output()); match != nil && address == "" {
				address, askAgain = match[1], time.After(0)
			}
		case <-askAgain:
			before := answered
			if answered = answers(ctx, address); answered && before {
				return Started
			}
			askAgain = time.After(staysUp)
		}
	}
}

// answers takes any status, since a later DSH wants its token first.
func answers(ctx context.Context, address string) bool {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	return err == nil && response.Body.Close() == nil
}

// readable gives DSH's own words once each, about the real home.
func (r runner) readable(output string) string {
	output = repointed(output, r.pathOf("profiles/"+r.profile), r.setup.Home.Join("profiles", r.profile))
	output = repointed(output, r.home().Dir, r.setup.Home.Dir)
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(output, "\uFFFD")) {
		line = strings.TrimRight(line, " \r\n")
		gist := cause().ReplaceAllString(line, "")
		if !noise().MatchString(line) && !slices.ContainsFunc(lines, func(said string) bool { return strings.Contains(said, gist) }) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(len(lines)-maxLines, 0):], "\n")
}
