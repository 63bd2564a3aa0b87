package keeper_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// causes gives each damaged finding's causes by id, after "note" if it is one.
func causes(findings []catalog.Finding) map[string]string {
	all := map[string]string{}
	for _, finding := range findings {
		var codes []string
		if finding.Note {
			codes = append(codes, "note")
		}
		for _, cause := range finding.Causes {
			codes = append(codes, cause.Code)
		}
		if finding.Kind == "damaged" {
			all[*finding.ID] = strings.Join(codes, " ")
		}
	}
	return all
}

// edit sets a value in the first line of a type.
func (f *fixture) edit(id, kind, path string, value any) {
	log := f.row(id).Log
	lines := f.linesOf(log)
	for i, line := range lines {
		if gjson.Get(line, "type").Str == kind {
			lines[i], _ = sjson.Set(line, path, value)
			break
		}
	}
	f.write(log, framed(lines[:1], lines[1:]))
}

func (f *fixture) addEvent(id, kind, data string) {
	log := f.row(id).Log
	f.write(log, f.read(log)+framed([]string{fmt.Sprintf(`{"type":%q,"seq":%d,"time":1,"data":%s}`, kind, len(f.linesOf(log))-1, data)}))
}

// attachImage gives a conversation's first prompt an image, and says where that lies.
func (f *fixture) attachImage(id string, width int) (path, data string) {
	var picture bytes.Buffer
	require.NoError(f.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 2))))
	digest := fmt.Sprintf("%x", sha256.Sum256(picture.Bytes()))
	path = filepath.Join(f.home.Attachments(), "objects", digest[:2], digest)
	f.write(path, picture.String())
	f.edit(id, "user/message", "data.content.-1", map[string]any{"type": "image", "attachment": map[string]any{
		"attachmentId": "sha256:" + digest, "mediaType": "image/png", "bytes": picture.Len(), "width": width, "height": 2, "name": id + ".png",
	}})
	return path, picture.String()
}

// goesOn says whether a new prompt reaches the model.
func goesOn(dsh *dshtest.DSH, id string) bool {
	before := len(dsh.Model().Requests())
	content := []map[string]string{{"type": "text", "text": "And now?"}}
	if dsh.TryCall("session.prompt", map[string]any{"sessionId": id, "mode": "queue", "content": content}, nil) != nil {
		return false
	}
	dsh.WaitIdle(id)
	return len(dsh.Model().Requests()) > before
}

func TestDoctorAndDSHAgreeOnWhatALogLacksOutsideItself(t *testing.T) {
	t.Parallel()
	ids := []string{"sound", "preset", "chosen", "left", "missing", "altered", "misdescribed", "spared", "rewound"}
	var talks []talk
	for _, id := range ids {
		talks = append(talks, talk{ID: id, Open: id == "preset"})
	}
	f := open(t, talks...)
	f.write(f.home.Join(".agent-presets", "mine", "agent.cordis.yml"), "- {id: files, name: '@deepseek-ai/dsh-tool-fs'}\n")
	f.edit("sound", "session", "agentPreset", "mine")
	f.edit("preset", "session", "agentPreset", "gone")
	f.addEvent("chosen", "agent-preset/selected", `{"agentPreset":"gone"}`)
	f.edit("left", "session", "agentPreset", "gone")
	f.addEvent("left", "agent-preset/selected", `{"agentPreset":"code"}`)
	paths, pictures := map[string]string{}, map[string]string{}
	for i, id := range []string{"sound", "missing", "altered", "misdescribed", "spared", "rewound"} {
		paths[id], pictures[id] = f.attachImage(id, i+3)
	}
	f.reopen()
	f.do(rewindTo("rewound", 1))
	require.NoError(t, os.Remove(paths["rewound"]))
	require.NoError(t, os.Remove(paths["missing"]))
	f.write(paths["altered"], pictures["sound"])
	f.edit("misdescribed", "user/message", "data.content.1.attachment.mediaType", "image/webp")
	f.write(paths["spared"]+" (conflicted copy)", pictures["spared"])
	f.write(paths["spared"], "")
	f.reopen()
	assert.Equal(t, map[string]string{"preset": "preset-gone"}, causes(f.findings()), "the quick check")

	f.write(f.home.Join("settings.yaml"), "llm-deepseek:\n  models:\n    - {id: deepseek-v4-flash, inputModalities: [text, image]}\n")
	dsh := f.startDSH()
	for _, id := range ids {
		assert.Equal(t, id == "sound" || id == "left" || id == "rewound", goesOn(dsh, id), id)
	}
	dsh.Stop()
	spared, _ := filepath.Rel(f.home.Dir, paths["spared"])
	assert.Equal(t, map[string]string{
		"preset": "preset-gone", "chosen": "preset-gone", "missing": "attachment-missing", "altered": "attachment-altered",
		"misdescribed": "attachment-misdescribed", filepath.ToSlash(spared): "attachment-altered",
	}, causes(f.damage()))

	before := f.linesOf(f.row("preset").Log)
	f.reopen()
	assert.Len(t, f.do(repair("spared")).Items, 1)
	assert.Len(t, f.do(repair()).Items, 5)
	assert.Empty(t, f.damage())
	assert.Equal(t, before, f.linesOf(f.row("preset").Log)[:len(before)])
	assert.Equal(t, pictures["sound"], f.read(paths["altered"]))
	dsh = f.startDSH()
	for _, id := range ids[1 : len(ids)-1] {
		require.True(t, goesOn(dsh, id), id)
		requests := dsh.Model().Requests()
		sent := requests[len(requests)-1].Body
		assert.Contains(t, sent, "About "+id)
		if id == "missing" || id == "altered" {
			assert.Contains(t, sent, "no longer available here: "+id+".png")
		} else {
			assert.Contains(t, sent, base64.StdEncoding.EncodeToString([]byte(pictures[id])), id)
		}
	}
}

func TestAPresetIsGoneOnlyWhereKeeperSeesEveryPlaceItCouldComeFrom(t *testing.T) {
	t.Parallel()
	const (
		row     = "- insert:\n    - id: preset-x\n      name: '@deepseek-ai/dsh-agent-preset'\n      config: {id: mine, plugins: []}\n"
		bundled = `{"dsh":{"profile":{"bundles":["@deepseek-ai/dsh-web-app","theirs"]}}}`
		folder  = ".agent-presets/mine/agent.cordis.yml"
	)
	for name, c := range map[string]struct {
		preset string
		// The damaged one has format 0. Beside it is one of another format, last used after it unless stale.
		format        int
		stale         bool
		files         map[string]string
		want, instead string
	}{
		"code under 0.1":                       {preset: "code"},
		"code under 0.2":                       {preset: "code", format: 4},
		"code before the migration renamed it": {preset: "code", format: 2, want: "preset-renamed", instead: "ptc"},
		"code, back under 0.1":                 {preset: "code", format: 2, stale: true, want: "note preset-unseen", instead: "ptc"},
		"a folder under 0.2":                   {preset: "mine", format: 4, files: map[string]string{folder: "[]"}, want: "preset-gone", instead: "standard"},
		"an emptied folder":                    {preset: "mine", files: map[string]string{".agent-presets/mine/preset.yml": ""}, want: "preset-gone", instead: "standard"},
		"a row in a patch file":                {preset: "mine", format: 4, files: map[string]string{"cordis.patch.yml": row}},
		"a row in a bundle":                    {preset: "mine", format: 4, files: map[string]string{"profiles/web/package.json": bundled, "profiles/web/node_modules/theirs/presets/x.yml": row}},
		"perhaps a plugin's code":              {preset: "mine", format: 4, files: map[string]string{"profiles/web/package.json": bundled}, want: "note preset-unseen", instead: "standard"},
	} {
		t.Run(name, func(t *testing.T) {
			idle := map[bool]time.Duration{false: time.Hour, true: 9999 * time.Hour}[c.stale]
			f := open(t, talk{ID: "a"}, talk{ID: "child", Owner: "a"}, talk{ID: "b", Format: c.format, Blank: true, Idle: idle})
			f.edit("a", "session", "agentPreset", c.preset)
			f.edit("child", "session", "agentPreset", c.preset)
			for path, text := range c.files {
				f.write(f.home.Join(path), text)
			}
			found := causes(f.damage())
			assert.Equal(t, []string{c.want, ""}, []string{found["a"], found["child"]})
			if c.want != "" {
				f.do(repair("a"))
				lines := f.linesOf(f.row("a").Log)
				assert.Equal(t, c.instead, gjson.Get(lines[len(lines)-1], "data.agentPreset").Str)
				assert.NotContains(t, causes(f.damage()), "a")
			}
		})
	}
}

func TestAnAttachmentThatComesBackEndsItsFinding(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	path, picture := f.attachImage("a", 3)
	f.edit("b", "user/message", "data.content.-1", map[string]any{"type": "file", "attachment": map[string]any{
		"attachmentId": "sha256:" + strings.Repeat("ab", 32), "name": "report.pdf", "bytes": 9,
	}})
	assert.Equal(t, map[string]string{"b": "note attachment-missing"}, causes(f.damage()))
	require.NoError(t, os.Remove(path))
	assert.Equal(t, "attachment-missing", causes(f.findings())["a"])
	f.write(path, picture)
	assert.Empty(t, f.preview(repair()).Items)
}

func TestHealthExpiresForALogThatChanges(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"}, talk{ID: "later", Format: 9})
	checked := func() doctor.Checked {
		checked, err := f.Doctor.Checked(t.Context())
		require.NoError(t, err)
		return checked
	}
	assert.Equal(t, doctor.Checked{Conversations: 3}, checked())
	f.damage()
	assert.Equal(t, doctor.Checked{Conversations: 3, ReadWhole: 2}, checked())
	f.addEvent("a", "plan/mode", `{"active":true}`)
	assert.Equal(t, doctor.Checked{Conversations: 3, ReadWhole: 1}, checked())
}

func TestAnAttachmentIsPutBackFromDSHsOtherStoreForAllWhoCiteIt(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	f.attachImage("a", 3)
	path, picture := f.attachImage("b", 3)
	require.NoError(t, os.Rename(filepath.Join(f.home.Attachments(), "objects"), filepath.Join(f.home.Attachments(), "file-objects")))
	found, before := f.damage(), f.logs()
	require.Len(t, found, 1)
	for _, typed := range []string{*found[0].ID, found[0].Path} {
		f.reopen()
		ids, err := f.Conversations.Resolve(t.Context(), conversations.PoolDamage, []string{typed})
		require.NoError(t, err)
		f.do(repair(ids...))
		assert.Equal(t, picture, f.read(path))
		f.do(restore(f.entries()[0].Entry))
		assert.NoFileExists(t, path)
	}
	assert.Equal(t, before, f.logs())
}
