package sample

import (
	"strings"
	"unicode"
)

// An exchange is one turn of the sample's conversations, written to follow any title.
type exchange struct{ prompt, reply string }

var englishDialogue = []exchange{
	{"", "This reply is invented, like all of the sample. Here is a plan:\n\n1. Read what is there now.\n2. Make the smallest change that works.\n3. Check the result, and sum it up."},
	{"Go ahead with the first two steps.", "Done. The cause was an **empty last line**, which was taken for a record:\n\n```python\nrows = [row for row in rows if row.strip()]\n```"},
	{"What are the other options?", "| Option | Effort | Risk |\n|---|---|---|\n| Keep the quick fix | None | Low |\n| Validate all input | An hour | Low |\n| Rewrite the module | Two days | High |\n\nI would validate the input."},
	{"Do that, and add a test for it.", "Bad input now gives an error that names the line. I added `test_rejects_bad_input`, and all 24 tests pass."},
	{"Is anything left to do?", "Two small things:\n\n- The changelog needs a line.\n- The timeout is still fixed at 30 seconds."},
}

var chineseDialogue = []exchange{
	{"", "这条回复和整个示例一样是虚构的（invented）。计划如下：\n\n1. 先看现有的材料。\n2. 整理成一张表。\n3. 核对数字，写出结论。"},
	{"好，先做前两步。", "整理好了。有 **37 行重复**，已经去掉：\n\n```python\ndf = df.drop_duplicates(subset=[\"订单号\"])\n```"},
	{"按地区汇总一下。", "| 地区 | 订单数 | 环比 |\n|---|---|---|\n| 华东 | 1,204 | +8% |\n| 华南 | 866 | +3% |\n| 华北 | 731 | −2% |\n\n增长主要来自华东。"},
	{"把结论写成三句话。", "总量比上月增长 4%。华东贡献了大部分增量。华北略有下降，建议下周跟进原因。"},
	{"还有什么遗漏吗？", "还有两点：\n\n- 退货还没有扣除。\n- 月底两天的数据尚未入账。"},
}

// exchangeOf speaks the title's language. The first turn's prompt is the title.
func exchangeOf(title string, turn int) exchange {
	dialogue := englishDialogue
	if strings.ContainsFunc(title, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		dialogue = chineseDialogue
	}
	if turn == 1 {
		return exchange{title, dialogue[0].reply}
	}
	return dialogue[1+(turn-2)%(len(dialogue)-1)]
}

// readableReply keeps the padding in the reasoning, which the viewer folds and search leaves out.
func (w *logWriter) readableReply(turn int) (message, usage object) {
	message = w.message("assistant", "", fromModel)
	message["content"] = []object{
		{"type": "reasoning", "text": "Padding, which gives the sample's logs a realistic size:\n\n" + w.filler(w.ReplyBytes)},
		{"type": "text", "text": exchangeOf(w.title(), turn).reply},
	}
	return message, object{"inputTokens": 900 + 140*turn, "outputTokens": 420 + 35*turn, "cacheReadTokens": 1280 * (turn - 1)}
}
