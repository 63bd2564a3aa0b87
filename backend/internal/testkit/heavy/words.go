package heavy

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
)

// All text here is ready to stand between the quotes of a JSON string.

const (
	englishWords = `the to a of and in is it that for this with on not be as now we I you can will so but if from are when
		file test function error should change call each one all which then only have has by at or an no new first after before
		value type line code run add use read write check make need return list name path case build fix update remove keep
		request response server client table column query index cache config option default message result output input user
		string number field method module package import version branch commit merge release deploy log trace timeout retry
		slow fast empty missing broken wrong same other next last still again already instead because without between every
		page button form layout style chart report order invoice customer price total date month week export parser schema`
	chineseWords = `的 了 是 在 我 这个 一个 和 把 不 要 可以 已经 需要 如果 然后 因为 所以 但是 现在 文件 测试 函数 错误 修改 调用 数据 代码
		运行 添加 读取 写入 检查 返回 列表 名称 路径 构建 修复 更新 删除 保留 请求 响应 服务 表格 查询 索引 缓存 配置 选项 默认 消息 结果 输出
		输入 用户 字段 方法 模块 版本 分支 提交 发布 部署 日志 超时 重试 页面 按钮 样式 图表 报告 订单 发票 客户 价格 总额 日期 导出 分析 问题`
	syllables = `ba ter con mi ra lo pen dis al or un ex ti ma ven sor de li pro cu ment ing er st re in po na fi gu`

	vocabularySize = 30_000
	// drawnWords is the size of a table in which words repeat as often as Zipf's law says.
	drawnWords = 1 << 18
	codeBytes  = 8 << 20
)

var (
	english = sync.OnceValue(func() []string {
		parts := strings.Fields(syllables)
		return vocabulary(englishWords, func(dice *rand.Rand) (word string) {
			for range 2 + dice.IntN(3) {
				word += parts[dice.IntN(len(parts))]
			}
			return word
		})
	})
	chinese = sync.OnceValue(func() []string {
		return vocabulary(chineseWords, func(dice *rand.Rand) string {
			return string([]rune{'一' + 5*dice.Int32N(3500), '一' + 5*dice.Int32N(3500)})
		})
	})
	codePool = sync.OnceValue(writeCode)
)

// vocabulary puts real words at the common end, and invented ones in the long tail.
func vocabulary(common string, invent func(*rand.Rand) string) []string {
	dice, words := rand.New(rand.NewPCG(3, 4)), strings.Fields(common)
	for len(words) < vocabularySize {
		words = append(words, invent(dice))
	}
	zipf, table := rand.NewZipf(dice, 1.3, 3, vocabularySize-1), make([]string, drawnWords)
	for i := range table {
		table[i] = words[zipf.Uint64()]
	}
	return table
}

func writeCode() string {
	dice := rand.New(rand.NewPCG(5, 6))
	word := func() string { return english()[dice.IntN(drawnWords)] }
	shapes := []string{
		`export function %[1]s(%[2]s: string, options: Options): Promise<Result> {\n`,
		`  const %[1]s = await this.%[2]s.get(options, \"%[3]s\");\n`,
		`  if (%[1]s === undefined || %[1]s.length === 0) {\n    throw new Error(\"%[2]s is missing\");\n  }\n`,
		`  for (const %[1]s of %[2]s) {\n    results.push(%[3]s(%[1]s));\n  }\n`,
		`  return { ...%[1]s, %[2]s: %[3]s };\n}\n\n`,
		`import { %[1]s } from \"../%[2]s/%[3]s\";\n`,
		`  // %[4]s\n`,
		`    expect(%[1]s.%[2]s).toEqual(%[3]s);\n`,
	}
	var code strings.Builder
	names := make([]string, 7)
	for lines := 0; code.Len() < codeBytes; lines++ {
		// Code keeps to a few names for a while.
		for i := range names {
			if lines == 0 || dice.IntN(150) == 0 {
				names[i] = word() + "_" + word()
			}
		}
		name := func() string { return names[dice.IntN(len(names))] }
		remark := strings.Join([]string{word(), word(), word(), word(), word(), word(), word()}, " ")
		fmt.Fprintf(&code, shapes[dice.IntN(len(shapes))], name(), name(), name(), remark)
	}
	return code.String()
}

// author draws one conversation's text.
type author struct{ *rand.Rand }

// around draws a log-normal size.
func (a author) around(median int) int {
	return 1 + int(float64(median)*math.Exp(min(a.NormFloat64(), 3)))
}

// prose gives about this many bytes, as the tokens in which a model streams them.
func (a author) prose(bytes int, inChinese bool) []string {
	table, space, stop := english(), " ", ". "
	if inChinese {
		table, space, stop = chinese(), "", "。"
	}
	tokens := make([]string, 0, bytes/4+1)
	for bytes > 0 || len(tokens) < 3 {
		roll := a.Uint64()
		token := table[roll%drawnWords]
		switch kind := roll >> 32 % 100; {
		case kind < 6:
			token += stop
		case kind < 7:
			token += stop + `\n\n`
		case kind < 9:
			token = "`" + a.name() + "`" + space
		default:
			token += space
		}
		tokens, bytes = append(tokens, token), bytes-len(token)
	}
	return tokens
}

func (a author) name() string {
	return english()[a.IntN(drawnWords)] + "_" + english()[a.IntN(drawnWords)]
}

// code gives whole lines, at least this many bytes of them.
func (a author) code(bytes int) string {
	const newline, longestLine = `\n`, 1000
	pool := codePool()
	bytes = min(bytes, len(pool)/2)
	rest := pool[a.IntN(len(pool)-bytes-2*longestLine):]
	rest = rest[strings.Index(rest, newline)+len(newline):]
	return rest[:bytes+strings.Index(rest[bytes:], newline)+len(newline)]
}

func (a author) id() string {
	high, low := a.Uint64(), a.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", high>>32, high>>16&0xffff, high&0xfff, low>>52, low&(1<<48-1))
}
