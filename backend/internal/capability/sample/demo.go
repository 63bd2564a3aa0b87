package sample

import (
	"time"

	"github.com/google/uuid"

	"dsh-keeper/backend/internal/store/label"
)

const (
	day = 24 * time.Hour
	kB  = 1000

	notes    = "notes-cli"
	shop     = "web-shop"
	analysis = "数据分析"
	scratch  = "scratch"
)

// Demo describes the home behind --demo.
func Demo() Spec {
	spec := Spec{Workspaces: []string{notes, shop, analysis}, Conversations: demoConversations(), Files: map[string]string{
		"sessions/--old-prototype--/":                                                       "",
		"sessions/--old-website--/" + idOf("empty") + "/":                                   "",
		"sessions/--old-website--/" + idOf("tomb") + "/session.jsonl.zstd.sm-delete-5f2c1a": "what a plugin did not finish deleting",
	}}
	for i := range spec.Conversations {
		spec.Conversations[i].Readable = true
		// Whole days would give every conversation the same time of day.
		if c := &spec.Conversations[i]; c.Idle > 2*day && c.Owner == "" {
			c.Idle += time.Duration(i*137%600) * time.Minute
		}
	}
	return spec
}

// idOf gives the same ids in every sample home.
func idOf(title string) string { return "session-" + uuid.NewSHA1(uuid.Nil, []byte(title)).String() }

func demoConversations() []Conversation {
	const importer, checkout, payments = "Fix the CSV importer", "Speed up the checkout page", "Move payments to the new provider"
	return []Conversation{
		{Title: "Add tags to the search command", Folder: notes, Idle: 2 * time.Hour, Turns: 6, ReplyBytes: 30 * kB, Snapshots: 4, SnapshotBytes: 9 * kB},
		{Title: "Why does the cart total round down?", Folder: shop, Idle: 26 * time.Hour, Turns: 3, ReplyBytes: 12 * kB,
			Labels: label.Labels{Tags: []string{"bug", "urgent"}, Note: "Ask finance which way half a cent should go."}},
		{Title: "整理本周的周报", Folder: analysis, Idle: 4 * day, Turns: 2, ReplyBytes: 8 * kB, Labels: label.Labels{Tags: []string{"待办"}}},
		{Title: "Release checklist", Folder: notes, Idle: 45 * day, Turns: 4, ReplyBytes: 6 * kB, Pinned: true},

		{Title: importer, Folder: notes, Idle: 22 * day, Turns: 14, ReplyBytes: 180 * kB, Snapshots: 10, SnapshotBytes: 140 * kB},
		{Title: "Find every caller of parseRow", Folder: notes, Idle: 22*day + 10*time.Hour, ReplyBytes: 60 * kB, Owner: idOf(importer)},
		{Title: "CSV importer: try a streaming parser", Folder: notes, Idle: 21 * day, Turns: 5, ReplyBytes: 70 * kB, ForkOf: idOf(importer)},
		{Title: checkout, Folder: shop, Idle: 17 * day, Turns: 9, ReplyBytes: 110 * kB, Snapshots: 7, SnapshotBytes: 60 * kB},
		{Title: "Dark mode for the product list", Folder: shop, Idle: 29 * day, Turns: 7, ReplyBytes: 45 * kB, Snapshots: 5, SnapshotBytes: 22 * kB},
		{Title: "销售数据分析", Folder: analysis, Idle: 61 * day, Turns: 8, ReplyBytes: 260 * kB},
		{Title: "清洗客户名单并去重", Folder: analysis, Idle: 38 * day, Turns: 4, ReplyBytes: 50 * kB, Snapshots: 3, SnapshotBytes: 310 * kB},
		{Title: "Design notes for offline sync", Folder: notes, Idle: 53 * day, Turns: 11, ReplyBytes: 40 * kB, Snapshots: 6, SnapshotBytes: 30 * kB, Favorite: true},
		{Title: "Flaky test in the order service", Folder: shop, Idle: 34 * day, Turns: 5, ReplyBytes: 85 * kB,
			Creates: []string{"tests/order_retry_test.py", "notes/flaky.md"}, Edits: []string{"orders.py"}},
		{Title: "Write the install guide", Folder: notes, Idle: 47 * day, Turns: 3, ReplyBytes: 14 * kB, Uncached: true},
		{Title: "Upgrade the build tools", Folder: shop, Idle: 73 * day, Turns: 6, ReplyBytes: 95 * kB, Snapshots: 2, SnapshotBytes: 420 * kB},
		{Title: "按地区绘制季度趋势图", Folder: analysis, Idle: 88 * day, Turns: 5, ReplyBytes: 33 * kB},
		{Title: "Explain this regular expression", Folder: notes, Idle: 104 * day, ReplyBytes: 3 * kB},

		{Title: payments, Folder: shop, Idle: 120 * day, Turns: 16, ReplyBytes: 150 * kB, Snapshots: 8, SnapshotBytes: 75 * kB, Archived: true},
		{Title: "Compare the two webhook formats", Folder: shop, Idle: 120*day + 10*time.Hour, ReplyBytes: 90 * kB, Owner: idOf(payments)},
		{Title: "Rename the config options", Folder: notes, Idle: 19 * day, Turns: 2, ReplyBytes: 20 * kB, Archived: true},
		{Title: "First sketch of the file format", Folder: notes, Idle: 210 * day, Turns: 6, ReplyBytes: 28 * kB, Archived: true},
		{Title: "去年的库存盘点", Folder: analysis, Idle: 300 * day, Turns: 7, ReplyBytes: 120 * kB, Archived: true},
		{Title: "Broken images after the deploy", Folder: shop, Idle: 95 * day, Turns: 3, ReplyBytes: 55 * kB, Archived: true,
			Creates: []string{"scripts/check-images.sh"}, Edits: []string{"deploy.yml"}},
		{Title: "年度报告的写作思路", Folder: analysis, Idle: 160 * day, Turns: 9, ReplyBytes: 25 * kB, Archived: true, Favorite: true},

		{ID: idOf("blank"), Folder: notes, Idle: 40 * day, Blank: true},
		{Title: "Quick question about cron syntax", Folder: notes, Idle: 6 * day, ReplyBytes: 2 * kB, Ungrouped: true},
		{Title: "Convert these photos to WebP", Folder: scratch, Idle: 9 * day, Turns: 2, ReplyBytes: 5 * kB, Ungrouped: true},
		{ID: idOf("unprompted"), Folder: scratch, Idle: 12 * day, Unprompted: true, Ungrouped: true},
		{Title: "Try out the new linter", Folder: shop, Idle: 66 * day, Ghost: true},
		{Title: "临时测试", Folder: analysis, Idle: 140 * day, Ghost: true, Archived: true},
	}
}
