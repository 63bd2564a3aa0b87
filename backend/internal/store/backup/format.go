// Package backup keeps a home's backups in a folder of the user's choice.
//
// The newest one is a plain copy of the home's files, in latest/. A log only grows, so an earlier backup names the first
// bytes of the same copy. A copy that is about to be replaced or removed goes to earlier/ first. Nothing needs links,
// exact times or locks of the drive. All that is read from the folder is untrusted.
package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"

	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/wording"
)

const (
	formatName    = "dsh-keeper-backup"
	formatVersion = 1

	setPrefix      = "dsh-backup-"
	latestFolder   = "latest"
	earlierFolder  = "earlier"
	recordsFolder  = "backups"
	listsFolder    = "lists"
	foundFolder    = "found"
	readmeFile     = "README.txt"
	unfinishedFile = "unfinished.json"

	idTime = "2006-01-02-150405"
)

// The errors that callers tell apart.
const (
	// ErrAway says that the folder, or the backups in it, are not there.
	ErrAway wording.Kind = "backup-away"
	// ErrDamaged says that a file of a backup is not as it was written.
	ErrDamaged wording.Kind = "backup-damaged"
	errMissing wording.Kind = "backup-file-missing"
)

// Keeper removes nothing that has another name.
var (
	recordName  = lazy.Regexp(`^(\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{8})\.json$`)
	listName    = lazy.Regexp(`^[0-9a-f]{32}\.zst$`)
	earlierName = lazy.Regexp(`^[0-9a-f]{8}-[0-9a-f]{16}$`)
)

// Record describes one backup. Writing it is what makes the backup exist.
type Record struct {
	ID string `json:"id"`
	// Number orders a home's backups, whatever its clock did.
	Number  int    `json:"number"`
	At      int64  `json:"at"`
	Home    string `json:"home"`
	Machine string `json:"machine"`
	// Conversations does not count their subagents.
	Conversations int      `json:"conversations"`
	Files         int      `json:"files"`
	Bytes         int64    `json:"bytes"`
	Lists         []string `json:"lists"`
	// Needs gives, for an earlier backup, the conversations that it has in a better state than this one.
	Needs map[string][]string `json:"needs,omitempty"`
	// Partial says that its time is over, and that it has only those conversations left.
	Partial bool `json:"partial,omitempty"`

	Set Set `json:"-"`
	// Err says why it cannot be read. Then only ID and At are known.
	Err error `json:"-"`
}

// File is one file of a backup.
type File struct {
	// Path is its place in the home, with forward slashes.
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
	// Since is the end of the id of the backup that began its copy.
	Since string `json:"since"`
	// Aside says that latest/ has no copy, because not every drive can hold its name.
	Aside      bool `json:"aside,omitempty"`
	Executable bool `json:"executable,omitempty"`
	Misframed  bool `json:"misframed,omitempty"`
	// Modified and SourceBytes are the home's file's, and CopiedAt is the time that the drive gave the copy, in nanoseconds.
	// While they stay the same, nothing is read. Recent says that the file was too new for its time to show a change.
	Modified    int64 `json:"modified"`
	SourceBytes int64 `json:"sourceBytes"`
	CopiedAt    int64 `json:"copiedAt"`
	Recent      bool  `json:"recent,omitempty"`
}

// earlier is the copy's name once it has left latest/.
func (f File) earlier() string {
	return fmt.Sprintf("%s/%s-%.8x", earlierFolder, f.Since, sha256.Sum256([]byte(f.Path)))
}

func (f File) latest() string { return path.Join(latestFolder, f.Path) }

func (f File) isSound() bool {
	return fsx.IsPlain(f.Path) && f.Path != "." && f.Bytes >= 0 && earlierName().MatchString(f.earlier()[len(earlierFolder)+1:])
}

// Conversation is what the home said of one, besides its files.
type Conversation struct {
	ID string `json:"id"`
	// Log is the Path of the generation that DSH reads.
	Log       string `json:"log"`
	Title     string `json:"title,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	// FromEnd is its place in that workspace. DSH adds at the top, so this seldom changes.
	FromEnd int `json:"fromEnd,omitempty"`
	// Root is the conversation that a subagent works for, if the home had that.
	Root     string `json:"root,omitempty"`
	Subagent bool   `json:"subagent,omitempty"`
	Archived bool   `json:"archived,omitempty"`
	Pinned   bool   `json:"pinned,omitempty"`
	Favorite bool   `json:"favorite,omitempty"`
	Locked   bool   `json:"locked,omitempty"`
	ActiveAt int64  `json:"activeAt,omitempty"`
	label.Labels
	// Listing is the part of its cache record without which DSH shows no title.
	Listing []projcache.Copy `json:"listing,omitempty"`
	Damaged bool             `json:"damaged,omitempty"`
	// BetterIn names the earlier backups in which it is sound where this one is not, or has turns that this one lacks.
	BetterIn []string `json:"betterIn,omitempty"`
}

// sealed is a Record's file.
type sealed struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	Backup  json.RawMessage `json:"backup"`
	SHA256  string          `json:"sha256"`
}

func sealOf(record json.RawMessage) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, record)
	return fmt.Sprintf("%x", sha256.Sum256(compact.Bytes()))
}

func recordFile(id string) string { return path.Join(recordsFolder, id+".json") }

func (r *Record) save(writer fsx.Writer) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	target, err := r.Set.reach(recordFile(r.ID))
	if err != nil {
		return err
	}
	return writer.WriteJSON(target, sealed{formatName, formatVersion, text, sealOf(text)})
}

const readme = `These are DSH Keeper's backups of one DeepSeek Harness (DSH) home. They are not encrypted.

"latest" is the newest backup, as plain files. To get it back with no Keeper: quit DSH, and copy all that is
in "latest" into a new, empty DSH home (.dsh in your user folder). Then enter your keys and install your
plugins again: credentials files, installed packages, caches, snapshots and checkpoints are not in a backup.

If there is an "unfinished.json" here, the last backup was cut short, and "latest" is partly newer and may
lack a file. Keeper can still restore every backup that it lists.

Change nothing in this folder, and do not run DSH on it: earlier backups share these files.

这是 DSH Keeper 为一个 DeepSeek Harness（DSH）主目录做的备份，未加密。

“latest”是最新的备份，由普通文件组成。不用 Keeper 也能还原：退出 DSH，把“latest”里的全部内容复制到一个新的、
空的 DSH 主目录（用户文件夹下的 .dsh）。然后重新填写密钥、安装插件：备份不含凭据文件、已安装的软件包、缓存、
快照和检查点。

如果这里有“unfinished.json”，说明上一次备份被中断，“latest”有一部分较新，也可能缺少文件。Keeper 列出的每个
备份仍可还原。

请勿改动此文件夹，也不要在它上面运行 DSH：较早的备份与它共用文件。
`
