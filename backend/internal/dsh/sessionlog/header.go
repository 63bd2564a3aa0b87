package sessionlog

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const maxHeaderBytes = 1 << 20

// OriginSubagent is the only thing that marks a subagent: a fork may have a parent too.
const OriginSubagent = "subagent"

// Header is a log's first line.
type Header struct {
	Type      string `json:"type"`
	Version   int    `json:"version"`
	ID        string `json:"id"`
	CreatedAt int64  `json:"createdAt"`
	Cwd       string `json:"cwd"`
	Parent    string `json:"parentSession"`
	Origin    string `json:"origin"`
	// Preset is the agent preset that it began with. An event may choose another.
	Preset   string `json:"agentPreset"`
	IsSeeded bool   `json:"isSeeded"`
}

// Fault is something wrong with a log or with its place.
type Fault struct {
	Why *wording.Reason
	// StopsDSH is true when DSH does not start because of it. Otherwise only this conversation is affected.
	StopsDSH bool
	// Unreadable is true when the file itself may be sound, but could not be opened or read.
	Unreadable bool
}

// ReadHeader reads a log's first line and nothing more. With a fault, the Header holds whatever could be read.
func ReadHeader(path string) (Header, *Fault) {
	file, err := fsx.Open(path)
	if err != nil {
		return Header{}, &Fault{Why: wording.Of(err), Unreadable: true}
	}
	defer func() { _ = file.Close() }()
	return HeaderIn(path, file)
}

// MayBeLog is false for a file that can be read, and starts with neither a frame nor a header.
func MayBeLog(path string) bool {
	file, err := fsx.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	text := bufio.NewReader(file)
	if start, _ := text.Peek(len(frameMagic)); bytes.Equal(start, frameMagic) {
		return true
	}
	line, _ := readLine(text, nil, maxHeaderBytes)
	header, _ := parseHeader(path, line)
	return header.ID != ""
}

var headerReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 1024) }}

// HeaderIn is ReadHeader for a log that may be no file yet, such as one in a zip. Its faults call it by this path.
func HeaderIn(path string, source io.Reader) (Header, *Fault) {
	text, _ := headerReaders.Get().(*bufio.Reader)
	text.Reset(source)
	defer func() {
		text.Reset(nil)
		headerReaders.Put(text)
	}()
	if !isCompressed(path) {
		line, _ := readLine(text, nil, maxHeaderBytes)
		return parseHeader(path, line)
	}

	log := openFrames(text, 0)
	defer log.close()
	line, alone, err := readFirstFrame(log)
	switch {
	case fsx.IsUnreadable(err):
		return Header{}, &Fault{Why: wording.Of(err), Unreadable: true}
	case errors.Is(err, io.EOF) || errors.Is(err, errLongLine) || log.isTorn(err):
		return parseHeader(path, nil)
	case err != nil:
		return Header{}, &Fault{Why: ErrNotZstd.New("path", path), StopsDSH: true}
	}
	header, fault := parseHeader(path, line)
	if !alone {
		fault = &Fault{Why: ErrFirstFrame.New("path", path), StopsDSH: true}
	}
	return header, fault
}

// readFirstFrame gives the frame's first line, and whether the frame is exactly that one whole line.
func readFirstFrame(log *frames) (line []byte, alone bool, err error) {
	if text, ok := log.nextSmall(); ok {
		end := bytes.IndexByte(text, '\n') + 1
		return text[:end], end == len(text), nil
	}
	frame, err := log.next()
	if err != nil {
		return nil, false, err
	}
	text := bufio.NewReaderSize(frame, 1024)
	line, err = readLine(text, nil, maxHeaderBytes)
	if errors.Is(err, io.EOF) {
		return line, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	if _, err = text.ReadByte(); errors.Is(err, io.EOF) {
		return line, true, nil
	}
	return line, false, err
}

// asJavaScript accepts what JSON.parse does.
var asJavaScript = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func parseHeader(path string, line []byte) (Header, *Fault) {
	if fsx.IsTooDeep(line) {
		return Header{}, &Fault{Why: fsx.TooDeep(path)}
	}
	var parsed struct {
		Header
		SandboxMode    jsontext.Value `json:"sandboxMode"`
		ApprovalPolicy jsontext.Value `json:"approvalPolicy"`
	}
	if json.Unmarshal(line, &parsed, asJavaScript) != nil || parsed.Type != "session" || parsed.ID == "" {
		return Header{}, &Fault{Why: ErrNoHeader.New("path", path)}
	}
	if parsed.SandboxMode != nil || parsed.ApprovalPolicy != nil {
		return parsed.Header, &Fault{Why: ErrRetiredKeys.New("path", path), StopsDSH: true}
	}
	return parsed.Header, nil
}
