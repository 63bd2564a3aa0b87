package backup

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAYearOfHourlyBackupsThinsOutByDaysWeeksAndMonths(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var records []*Record
	prune := func() (older []string) {
		kept, all := Retention{7, 4, 6}.keeps(records, now), records
		records = nil
		for _, record := range all {
			at := time.UnixMilli(record.At).UTC()
			if kept[record] {
				records = append(records, record)
			}
			if kept[record] && now.Sub(at) >= 24*time.Hour {
				older = append(older, at.Format("01-02 15"))
			}
		}
		return older
	}
	for range 365*24 - 12 {
		now = now.Add(time.Hour)
		records = append([]*Record{{At: now.UnixMilli()}}, records...)
		prune()
	}
	older := prune()
	assert.Equal(t, []string{
		"12-30 12", "12-29 23", "12-28 23", "12-27 23", "12-26 23", "12-25 23", "12-24 23",
		"12-20 23", "12-13 23", "11-30 23", "10-31 23", "09-30 23", "08-31 23", "07-31 23",
	}, older)
	assert.Len(t, records, 24+len(older))

	now = now.AddDate(10, 0, 0)
	assert.Len(t, prune(), len(older), "a wrong clock removes only the last day's")
}
