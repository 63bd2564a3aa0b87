package keeper_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSearchFindsAMessageAsItReadsAndAsItIsWritten(t *testing.T) {
	t.Parallel()
	f := open(t)
	log := f.script("a")
	for _, reply := range []string{
		"请使用**管理员权限**运行", "见[文档](https://example.org/guide)中的`Array<T>`类型", "Edit __init__.py, ~~un~~safe, AT&amp;T, C:\\\\dir",
		"**注意：**先备份", "| 名称 |\n|---|\n| 表*格*里 |\n\n```py\nf(**kwargs)\n```",
	} {
		log.Turn("go").Reply("", reply).End("completed")
	}
	log.Turn("改成**红色**按钮 in __main__.py").End("completed")
	for text, want := range map[string]string{
		"使用管理员": "a 1 请«使用管理员»权限运行", "**管理员": "a 1 …请使用«**管理员»权限**运行…", "文档中的array<t>类": "a 2 见«文档中的Array<T>类»型",
		"unsafe at&t c:\\dir": `a 3 Edit init.py, «unsafe», «AT&T», «C:\dir»`, "__init__.py edit": `a 3 «Edit» init.py, unsafe, AT&T, C:\dir … «__init__.py»,…`,
		"注意：先": "a 4 «注意：先»备份", "表格里 **kwargs": "a 5 名称 «表格里» f(«**kwargs»)",
		"__main__": "a 6 改成**红色**按钮 in «__main__».py", "红色按钮": "a 6 …改成«红色按钮»…",
	} {
		assert.Equal(t, []string{want}, f.find(text), text)
	}
	assert.Len(t, f.find("example.org/guide"), 1)
	assert.Empty(t, f.find("名称表"), "two cells are two texts")
}
