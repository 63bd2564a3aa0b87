package bridge

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

func newRequest(t *testing.T, method, address, body string) *http.Request {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	return request
}

func TestMalformedRequestsChangeNothingAndLeaveDSHAlive(t *testing.T) {
	t.Parallel()
	b := startBridged(t)
	id := b.converse("Still here")
	address := "127.0.0.1:" + strconv.Itoa(b.at.Port)
	archive := fmt.Sprintf(`{"id":%q}`, id)
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for name, c := range map[string]struct {
		operation, body string
		alter           func(*http.Request)
		status          int
		code            string
	}{
		"no secret":         {"archive", archive, header("Authorization", ""), 401, "not-admitted"},
		"wrong secret":      {"archive", archive, header("Authorization", "Bearer "+strings.Repeat("0", 64)), 401, "not-admitted"},
		"own origin":        {"archive", archive, header("Origin", "http://"+address), 403, "not-admitted"},
		"null origin":       {"archive", archive, header("Origin", "null"), 403, "not-admitted"},
		"foreign host":      {"archive", archive, func(r *http.Request) { r.Host = "keeper.invalid" }, 403, "not-admitted"},
		"other method":      {"archive", archive, func(r *http.Request) { r.Method = http.MethodPut }, 405, "not-admitted"},
		"unbounded body":    {"archive", archive, func(r *http.Request) { r.ContentLength = -1 }, 411, "not-admitted"},
		"unknown operation": {"approve", archive, nil, 200, "unknown-operation"},
		"inherited name":    {"constructor", archive, nil, 200, "unknown-operation"},
		"not JSON":          {"archive", "{", nil, 200, "bad-request"},
		"not an object":     {"archive", "null", nil, 200, "bad-request"},
		"id is no string":   {"forget", `{"id":{"toString":1}}`, nil, 200, "bad-request"},
		"ids is no list":    {"hold", `{"ids":"all"}`, nil, 200, "bad-request"},
	} {
		request := newRequest(t, http.MethodPost, "http://"+address+"/"+c.operation, c.body)
		request.Header.Set("Authorization", "Bearer "+b.at.Secret)
		if c.alter != nil {
			c.alter(request)
		}
		response, err := loopback.RoundTrip(request)
		require.NoError(t, err, name)
		assert.Equal(t, c.status, response.StatusCode, name)
		requireReason(t, b.at.readAnswer(response.Body, nil), "bridge-"+c.code)
		require.NoError(t, response.Body.Close())
	}

	head := "POST /archive HTTP/1.1\r\nHost: " + address + "\r\nAuthorization: Bearer " + b.at.Secret + "\r\nContent-Length: "
	for raw, status := range map[string]string{
		"\x00\xff\x16\x03 junk\r\n\r\n":                     "400",
		head + "2000000\r\n\r\n":                            "413",
		head + "100\r\n\r\n{":                               "400",
		"CONNECT " + address + " HTTP/1.1\r\n\r\n":          "",
		head + "8000000\r\n\r\n" + strings.Repeat(" ", 8e6): "",
	} {
		connection, err := net.Dial("tcp", address)
		require.NoError(t, err)
		// The bridge may hang up before it has read everything.
		_, _ = io.WriteString(connection, raw)
		_ = connection.(*net.TCPConn).CloseWrite()
		answer, _ := io.ReadAll(connection)
		assert.NotContains(t, string(answer), `"value"`)
		if status != "" {
			assert.Contains(t, string(answer), "HTTP/1.1 "+status)
		}
		require.NoError(t, connection.Close())
	}

	b.Say(id, "After all that")
	assert.Empty(t, b.Workspaces().Archived)
	require.NoError(t, b.Check(t.Context()))

	presenceFile := filepath.Join(presenceFolder(b.home), strconv.Itoa(b.DSH.PID())+".json")
	if info, err := os.Stat(presenceFile); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
	copied := layout.Home{Dir: t.TempDir()}
	require.NoError(t, os.CopyFS(copied.Keeper(), os.DirFS(b.home.Keeper())))
	assert.Empty(t, Find(t.Context(), copied), "a copy of a home must not lead to the original's DSH")
}

func TestFindPassesOverWhatIsNoBridge(t *testing.T) {
	t.Parallel()
	home := layout.Home{Dir: t.TempDir()}
	assert.Empty(t, Find(t.Context(), home))
	assert.True(t, fsx.IsEmpty(home.Dir))

	frozen, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = frozen.Close() }()
	for name, content := range map[string]any{
		strconv.Itoa(os.Getpid()):  presence{Port: frozen.Addr().(*net.TCPAddr).Port},
		strconv.Itoa(os.Getppid()): "not an object",
		"notes":                    nil,
	} {
		require.NoError(t, fsx.Direct.WriteJSON(filepath.Join(presenceFolder(home), name+".json"), content))
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	assert.Empty(t, Find(ctx, home))
	assert.NoError(t, ctx.Err(), "Find gave up on the frozen one by itself")
}
