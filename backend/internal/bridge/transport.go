package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// operationTimeout only turns a frozen DSH into an error. A hold reads whole logs, and may take long.
	operationTimeout = 2 * time.Minute
	maxAnswerBytes   = 16 << 20
)

// loopback has no proxy and follows no redirect. Each request has its own connection, which a hold depends on.
var loopback = &http.Transport{DisableKeepAlives: true}

// presence is the file in which a plugin announces itself.
type presence struct {
	// PID is taken from the file's name.
	PID    int    `json:"-"`
	Port   int    `json:"port"`
	Secret string `json:"secret"`
}

// arguments are those of one operation.
type arguments map[string]any

// call runs an operation and decodes its value, unless into is nil.
func (p presence) call(ctx context.Context, operation string, input arguments, into any) error {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	body, err := p.post(ctx, operation, input)
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	return p.readAnswer(body, into)
}

func (p presence) post(ctx context.Context, operation string, input arguments) (io.ReadCloser, error) {
	if input == nil {
		input = arguments{}
	}
	text, err := json.Marshal(input)
	if err != nil {
		return nil, wording.Of(err)
	}
	address := "http://127.0.0.1:" + strconv.Itoa(p.Port) + "/" + operation
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(text))
	if err != nil {
		return nil, p.lost()
	}
	request.Header.Set("Authorization", "Bearer "+p.Secret)
	response, err := loopback.RoundTrip(request)
	if err != nil {
		return nil, p.lost()
	}
	return response.Body, nil
}

// readAnswer reads the first line of a response, which is its value or its error.
func (p presence) readAnswer(body io.Reader, into any) error {
	var answer struct {
		Value json.RawMessage `json:"value"`
		Error *failure        `json:"error"`
	}
	// A line that was cut short is no JSON.
	line, _ := bufio.NewReader(io.LimitReader(body, maxAnswerBytes)).ReadBytes('\n')
	if fsx.IsTooDeep(line) {
		return &UnavailableError{wording.New("bridge-answer-deep", "pid", strconv.Itoa(p.PID), "limit", "10,000")}
	}
	err := json.Unmarshal(line, &answer)
	switch {
	case answer.Error != nil:
		return answer.Error.asError()
	case err != nil, answer.Value == nil, into != nil && json.Unmarshal(answer.Value, into) != nil:
		return p.lost()
	}
	return nil
}

func (p presence) lost() error {
	return &UnavailableError{wording.New("bridge-lost", "pid", strconv.Itoa(p.PID))}
}
