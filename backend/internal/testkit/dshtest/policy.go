package dshtest

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const allowedReason = "The test's policy allows this."

// DSH 0.1 has subagents refuse every approval, so their policy is changed before each tool runs.
const policyPlugin = `export const name = 'test-policy'
export function apply(ctx) {
  ctx.on('approval/request', (request, next) => (request.reason?.includes(%q) ? 'allowed-once' : next()), { prepend: true })
  ctx.on('tools/pre-execute', (call, next) => {
    const session = call.agent.session
    if (session.header.origin === 'subagent') session.append('approval/policy', { policy: 'ask' })
    return next()
  })
}
`

// AddPolicy gives a home a plugin that grants AllowedApproval at once, and that lets subagents ask the user.
// It goes in the web profile's patch, and leaves the home's own alone. Call it before Start.
func AddPolicy(t testing.TB, home string) {
	t.Helper()
	plugin, profile := filepath.Join(t.TempDir(), "policy.mjs"), filepath.Join(home, "profiles", "web")
	require.NoError(t, os.WriteFile(plugin, fmt.Appendf(nil, policyPlugin, allowedReason), 0o600))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(plugin), "/")}
	patch := fmt.Appendf(nil, "- insert:\n    - id: test-policy\n      name: %q\n", address.String())
	require.NoError(t, os.MkdirAll(profile, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(profile, "cordis.patch.yml"), patch, 0o600))
}

// AllowedApproval asks for an approval that AddPolicy's plugin grants at once.
func AllowedApproval(command string) Reply {
	return ToolCall("bash", object{
		"command": command, "description": "Run a command that a policy allows",
		"sandbox_permissions": "danger-full-access", "justification": allowedReason,
	})
}
