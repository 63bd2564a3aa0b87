package schedule

import (
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const noTasks = `{"unit":{"name":"schedule","version":2},"global":null,"tables":{"tasks":{}}}`

// AddPaused gives the present file, which is nil if there is none, with the tasks that only an earlier copy has, and the
// titles of those that have not ended. It gives only the titles unless both are of the version that knows a pause.
func AddPaused(present, earlier []byte, mapFolder func(string) string) (text []byte, titles []string) {
	if present == nil {
		present = []byte(noTasks)
	}
	known, added := gjson.GetBytes(present, "tables.tasks").Map(), map[string]json.RawMessage{}
	for key, task := range known {
		added[key] = json.RawMessage(task.Raw)
	}
	isKnown := isCurrent(present) && isCurrent(earlier)
	for key, task := range gjson.GetBytes(earlier, "tables.tasks").ForEach {
		if _, has := added[key.Str]; has {
			continue
		}
		var read row
		raw := []byte(task.Raw)
		isKnown = json.Unmarshal(raw, &read) == nil && read.Record.ID != "" && isKnown
		if !read.hasEnded() {
			titles = append(titles, read.title(key.Str))
			raw, _ = sjson.SetBytes(raw, "status", "paused")
		}
		if folder := task.Get("target.create.cwd").Str; folder != "" {
			raw, _ = sjson.SetBytes(raw, "target.create.cwd", mapFolder(folder))
		}
		added[key.Str] = raw
	}
	if tasks, err := json.Marshal(added); err == nil && isKnown {
		text, _ = sjson.SetRawBytes(present, "tables.tasks", tasks)
	}
	return text, titles
}

func isCurrent(text []byte) bool {
	unit := gjson.GetBytes(text, "unit")
	return unit.Get("name").Str == "schedule" && unit.Get("version").Int() == unitVersion
}
