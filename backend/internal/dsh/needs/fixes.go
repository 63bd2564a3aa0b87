package needs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
)

const imageOffload = "image/offload"

// Live is the attachments that go with a log's next request: those that are not rewound, compacted or offloaded.
type Live struct {
	// blocks goes by the seq of the message.
	blocks   map[int][]block
	nextSeq  int
	lastTime int64
}

// ReadLive reads a log whole.
func ReadLive(ctx context.Context, path string) (*Live, error) {
	var fold surface.Fold
	live, cited := &Live{blocks: map[int][]block{}}, map[int][]block{}
	_, err := sessionlog.ReadLoosely(ctx, path, func(line []byte) error {
		event := fold.Add(line)
		live.lastTime = max(live.lastTime, gjson.GetBytes(line, "time").Int())
		if blocks := blocksIn(event.Type, line); blocks != nil {
			cited[event.Seq] = slices.DeleteFunc(blocks, func(b block) bool { return b.offloaded })
		}
		if event.Type == imageOffload {
			for _, target := range gjson.GetBytes(line, "data.targets").ForEach {
				seq := int(target.Get("seq").Int())
				for _, index := range target.Get("imageIndexes").ForEach {
					cited[seq] = slices.DeleteFunc(cited[seq], func(b block) bool { return !b.IsFile && b.image == int(index.Int()) })
				}
			}
		}
		return nil
	})
	for _, seq := range fold.Surface() {
		if len(cited[seq]) > 0 {
			live.blocks[seq] = cited[seq]
		}
	}
	live.nextSeq = fold.NextSeq()
	return live, err
}

// Attachments lists them in the order of the log, each once.
func (l *Live) Attachments() (all []Attachment) {
	seen := map[Attachment]bool{}
	for _, seq := range slices.Sorted(maps.Keys(l.blocks)) {
		for _, block := range l.blocks[seq] {
			if !seen[block.Attachment] {
				all, seen[block.Attachment] = append(all, block.Attachment), true
			}
		}
	}
	return all
}

// Fixes removes a log's references to what is gone. It takes no event out and renumbers none.
type Fixes struct {
	// Preset, unless empty, is selected by one more event. The header stays, because it tells how the conversation began.
	Preset string
	// Drop are the attachments that give way to a sentence, and Describe those whose references are put right.
	Drop     map[Attachment]bool
	Describe map[Attachment]Shape
}

// IsEmpty says that it changes nothing.
func (c Fixes) IsEmpty() bool { return c.Preset == "" && len(c.Drop)+len(c.Describe) == 0 }

// Apply passes on each line of a sound log as it is after the fixes, the header first.
func (c Fixes) Apply(ctx context.Context, path string, sink func(line []byte) error) error {
	live, err := ReadLive(ctx, path)
	if err != nil {
		return err
	}
	_, err = sessionlog.Scan(ctx, path, sessionlog.Cursor{}, func(line []byte) (err error) {
		if gjson.GetBytes(line, "type").Str == imageOffload {
			line, err = c.recount(line, live)
		} else if seq := gjson.GetBytes(line, "seq"); seq.Exists() {
			line, err = c.rewrite(line, live.blocks[int(seq.Int())])
		}
		if err != nil {
			return err
		}
		return sink(line)
	})
	if err != nil || c.Preset == "" {
		return err
	}
	preset, _ := json.Marshal(c.Preset)
	return sink(fmt.Appendf(nil, `{"type":%q,"seq":%d,"time":%d,"data":{"agentPreset":%s}}`, presetSelected, live.nextSeq, live.lastTime, preset))
}

func (c Fixes) rewrite(line []byte, blocks []block) (_ []byte, err error) {
	set := func(path string, value any) {
		if err == nil {
			line, err = sjson.SetBytes(line, path, value)
		}
	}
	for _, block := range blocks {
		if shape, wrong := c.Describe[block.Attachment]; wrong {
			set(block.path+".attachment.mediaType", shape.MediaType)
			set(block.path+".attachment.bytes", shape.Bytes)
			set(block.path+".attachment.width", shape.Width)
			set(block.path+".attachment.height", shape.Height)
		} else if c.Drop[block.Attachment] {
			text := fmt.Sprintf("[An attachment is no longer available here: %s, sha256:%s]", cmp.Or(block.Name, "an image"), block.Digest)
			set(block.path, map[string]string{"type": "text", "text": text})
		}
	}
	return line, err
}

// recount keeps an offload on the same images when earlier ones of their message are dropped.
func (c Fixes) recount(line []byte, live *Live) (_ []byte, err error) {
	for t, target := range gjson.GetBytes(line, "data.targets").Array() {
		for i, index := range target.Get("imageIndexes").Array() {
			now := index.Int()
			for _, block := range live.blocks[int(target.Get("seq").Int())] {
				if c.Drop[block.Attachment] && !block.IsFile && int64(block.image) < index.Int() {
					now--
				}
			}
			if now != index.Int() && err == nil {
				line, err = sjson.SetBytes(line, fmt.Sprintf("data.targets.%d.imageIndexes.%d", t, i), now)
			}
		}
	}
	return line, err
}
