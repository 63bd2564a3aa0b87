package bridge

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

type headers = map[string]string

var asOwner = headers{"Cookie": "peer=owner"}

func pageRequest(method, payload string) string {
	return `{"type":"client-request","rpcId":"7","method":"` + method + `","payload":` + payload + `}`
}

// askAsPage posts to the route of the plugin's half in the page, at the DSH that has this address.
func askAsPage(t *testing.T, address, endpoint, body string, with headers) (status int, answer gjson.Result) {
	t.Helper()
	dsh, err := url.Parse(address)
	require.NoError(t, err)
	request := newRequest(t, http.MethodPost, "http://"+dsh.Host+"/dsh-keeper/"+endpoint, body)
	request.Header.Set("Content-Type", "application/json")
	for name, value := range with {
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := loopback.RoundTrip(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, gjson.ParseBytes(text)
}

var report = pageRequest("report", `{"page":"one"}`)

func TestThePagesRouteInTheSecondGenerationIsTheOwnersAlone(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	for name, c := range map[string]struct {
		with   headers
		status int
	}{
		"the owner":              {asOwner, 200},
		"a DSH with no guests":   {headers{"Cookie": "peer=unnamed"}, 200},
		"a guest":                {headers{"Cookie": "peer=guest"}, 403},
		"not signed in":          {nil, 401},
		"the owner, other pages": {headers{"Cookie": "peer=owner", "Origin": "http://other.invalid"}, 403},
	} {
		status, answer := askAsPage(t, f.url, "report", report, c.with)
		assert.Equal(t, c.status, status, name)
		assert.Equal(t, c.status == 200, answer.Get("result.value.state").Exists(), name)
	}

	_, answer := askAsPage(t, f.url, "approve", pageRequest("approve", "{}"), asOwner)
	assert.JSONEq(t, `{"type": "server-response", "rpcId": "7",
		"result": {"ok": false, "error": {"code": "internal", "message": "bridge-bad-request", "details": {}}}}`, answer.Raw)
	for body, want := range map[string]int{
		"{":                                   400,
		pageRequest("launch", "{}"):           400,
		pageRequest("report", nested(10_001)): 400,
	} {
		status, _ := askAsPage(t, f.url, "report", body, asOwner)
		assert.Equal(t, want, status)
	}

	for change, want := range map[string]int{
		`{admit() { throw new Error('broken') }}`:         403,
		`{admit: undefined, requestRejection: () => 401}`: 401,
	} {
		f.do(`void Object.assign(dsh.services.connection, %s)`, change)
		status, _ := askAsPage(t, f.url, "report", report, asOwner)
		assert.Equal(t, want, status, change)
	}
	require.NoError(t, f.Check(t.Context()))
}

func TestThePagesRouteInARealDSHIsItsOwnPagesAlone(t *testing.T) {
	t.Parallel()
	b := startBridged(t)
	port := b.URL()[strings.LastIndex(b.URL(), ":"):]
	for name, c := range map[string]struct {
		with   headers
		status int
	}{
		"its page":           {headers{"Origin": b.URL()}, 200},
		"its page, by name":  {headers{"Host": "localhost" + port, "Origin": "http://localhost" + port}, 200},
		"another page":       {headers{"Origin": "http://other.invalid"}, 403},
		"a page in a file":   {headers{"Origin": "null"}, 403},
		"another site":       {headers{"Sec-Fetch-Site": "cross-site"}, 403},
		"another host":       {headers{"Host": "other.invalid" + port, "Origin": "http://other.invalid" + port}, 403},
		"a host like ours":   {headers{"Host": "127.0.0.1.other.invalid" + port}, 403},
		"a form, not a call": {headers{"Content-Type": "text/plain"}, 415},
	} {
		status, answer := askAsPage(t, b.URL(), "report", report, c.with)
		assert.Equal(t, c.status, status, name)
		assert.Equal(t, c.status == 200, answer.Get("result.value.state").Exists(), name)
	}
}

func TestTheSecondGenerationIsOpenedAtItsOwnAddress(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	for origin, want := range map[string]string{"https://[::1]:3080": "https://[::1]:3080/#keeper-open=a", "file:///program": ""} {
		f.do(`void (dsh.services.webServer.getOrigin = () => %q)`, origin)
		opened, err := f.Open(t.Context(), "a")
		require.NoError(t, err)
		assert.Equal(t, Opened{URL: want}, opened)
	}
}
