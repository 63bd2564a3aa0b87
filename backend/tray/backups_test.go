package tray

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func TestABackupThatFailsOrIsOverdueWarns(t *testing.T) {
	for code, label := range map[string]string{
		"backup-failed": "The last backup failed", "backup-overdue": "Backup overdue: its drive is away",
		"backup-incomplete": "The last backup could not read everything",
	} {
		state, warning := openHome(), wording.New(code).Because(wording.New("backup-away", "path", "E:"))
		state.Overview.Backups.Warning = warning
		assert.Equal(t, IconWarning, state.Menu(english).Icon)
		assert.Contains(t, state.Menu(english).Lines, Line{label, PanelBackups})
		assert.Equal(t, &Notification{Title: "Your backups need attention", Body: warning.Error(), Target: PanelBackups},
			state.Record(keeper.Event{Kind: keeper.EventBackupWarned, Warnings: []*wording.Reason{warning}}, english))
	}
}
