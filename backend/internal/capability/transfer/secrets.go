package transfer

import (
	"context"
	"path/filepath"
	"strconv"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/secrets"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

// noteSecrets remarks on the keys, tokens and passwords in the files, tags and notes that an item has put into the zip.
func noteSecrets(ctx context.Context, item *change.Item, paths []string) {
	var known secrets.Known
	var unread *wording.Reason
	for _, member := range item.Conversation.Family() {
		for _, text := range append(member.Labels.Texts(), member.Title) {
			known.Learn(text)
		}
	}
	for _, path := range paths {
		var err error
		if _, isLog := sessionlog.ParseName(filepath.Base(path)); isLog {
			_, err = known.LearnLog(ctx, path, sessionlog.Cursor{})
		} else {
			err = known.LearnFile(ctx, path)
		}
		if err != nil {
			unread = wording.New("export-secrets-unknown").Because(err)
		}
	}
	remark := unread
	if item.Secrets = known.Count(); item.Secrets > 0 {
		remark = wording.New("export-secrets", "count", strconv.Itoa(item.Secrets))
	}
	if remark != nil {
		item.Remark(remark)
	}
}
