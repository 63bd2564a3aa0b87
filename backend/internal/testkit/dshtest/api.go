package dshtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"
)

// client ignores the developer's proxy, and keeps no connection that would delay DSH's exit.
var client = &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}

// RefusalError is DSH's answer to a call that it understood and would not carry out.
type RefusalError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *RefusalError) Error() string { return r.Code + ": " + r.Message }

// Call calls a method of DSH's API and decodes its value. Params and into may be nil.
func (d *DSH) Call(method string, params, into any) {
	d.t.Helper()
	require.NoError(d.t, d.TryCall(method, params, into), "DSH's output:\n%s", &d.child.output)
}

// TryCall is Call for a method that may fail.
func (d *DSH) TryCall(method string, params, into any) error {
	if params == nil {
		params = struct{}{}
	}
	request := object{"type": "client-request", "rpcId": "test", "method": method, "payload": params}
	var answer struct {
		Result struct {
			OK    bool
			Value json.RawMessage
			Error RefusalError
		}
	}
	if err := d.post(method, request, &answer); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	if !answer.Result.OK {
		return fmt.Errorf("%s: %w", method, &answer.Result.Error)
	}
	if into == nil || answer.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(answer.Result.Value, into)
}

func (d *DSH) post(route string, message object, answer any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	response, err := client.Post(d.url+"/api/"+route, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
