package secrets

import "strings"

// vendorKeys are the keys that tell their issuer by how they start. Least is the length of the rest, and may be below the
// real one, so that a key that was cut short still counts.
var vendorKeys = []struct {
	prefix string
	least  int
	// also are the bytes that it may have besides those of a word.
	also class
}{
	// DeepSeek, OpenAI, Anthropic, Moonshot, DashScope, SiliconFlow, OpenRouter and many more.
	{"sk-", 12, 0},
	// Alibaba, Tencent, Volcengine, Baidu, JD, ModelScope.
	{"LTAI", 12, 0}, {"AKID", 13, 0}, {"AKLT", 20, sign}, {"bce-v3/", 20, sign}, {"ALTAK", 16, 0}, {"JDC_", 24, 0}, {"ms-", 36, 0},
	// Amazon, Google.
	{"AKIA", 12, 0}, {"ASIA", 16, 0}, {"AIza", 20, 0}, {"ya29.", 20, dot}, {"GOCSPX-", 20, 0},
	// GitHub, GitLab, npm, PyPI, Docker, Hugging Face.
	{"ghp_", 12, 0}, {"gho_", 12, 0}, {"ghs_", 12, 0}, {"ghu_", 12, 0}, {"ghr_", 12, 0}, {"github_pat_", 16, 0},
	{"glpat-", 12, dot}, {"glrt-", 16, dot}, {"npm_", 24, 0}, {"pypi-AgE", 20, 0}, {"dckr_pat_", 16, 0}, {"hf_", 24, 0},
	// Slack, Stripe, SendGrid.
	{"xoxb-", 10, 0}, {"xoxp-", 10, 0}, {"xoxa-", 10, 0}, {"xoxr-", 10, 0}, {"xoxs-", 10, 0}, {"xapp-", 20, 0},
	{"sk_live_", 12, 0}, {"sk_test_", 12, 0}, {"rk_live_", 12, 0}, {"whsec_", 20, sign}, {"SG.", 40, dot},
	// Groq, xAI, Perplexity, Replicate, NVIDIA, Tavily, Jina, LangSmith.
	{"gsk_", 24, 0}, {"xai-", 32, 0}, {"pplx-", 32, 0}, {"r8_", 32, 0}, {"nvapi-", 32, 0}, {"tvly-", 24, 0}, {"jina_", 32, 0}, {"lsv2_", 32, 0},
	// DigitalOcean, Shopify, Supabase, Notion, Linear, Figma, Atlassian, Vault, age.
	{"dop_v1_", 32, 0}, {"shpat_", 24, 0}, {"sbp_", 32, 0}, {"sb_secret_", 20, 0}, {"ntn_", 32, 0}, {"lin_api_", 24, 0}, {"figd_", 24, 0},
	{"ATATT3", 32, sign}, {"hvs.", 20, 0}, {"AGE-SECRET-KEY-", 32, 0},
}

// shortestToken is the least length of any form that token knows.
const shortestToken = 15

// token takes a secret whose form gives it away.
func (f *finder) token(start, end int) bool {
	text, next := f.text, byteAt(f.text, end)
	if end-start < shortestToken && (next != '.' && next != '/' && next != ':' || !is(text, end+1, inWord)) {
		return false
	}
	if f.inConfig && f.configToken(start, end) {
		return true
	}
	for _, key := range vendorKeys {
		if key.prefix[0] != text[start] || !strings.HasPrefix(text[start:], key.prefix) {
			continue
		}
		from := start + len(key.prefix)
		body := strings.TrimRight(text[from:f.readTo(from, skip(text[:f.reach(from, longestValue)], from, inWord|key.also))], ".")
		if len(body) >= key.least && (longestRun(body, alphanumeric) >= key.least || isRandom(body)) && !isPlaceholder(body) {
			return f.add(start, from+len(strings.TrimRight(text[from:skip(text, from, inWord|key.also)], ".")))
		}
	}
	word, rest := text[start:end], text[min(end+1, len(text)):]
	switch {
	case next == '.' && strings.HasPrefix(word, "eyJ") && len(word) >= shortestToken && is(rest, 0, inWord):
		// A JSON web token, whole or cut short.
		return f.add(start, start+len(strings.TrimRight(text[start:skip(text, end, inWord|dot)], ".")))
	case next == '.' && len(word) == 32 && isAll(word, hex) && skip(rest, 0, inWord) == 16 && has(rest[:16], upper|digit):
		// Zhipu's.
		return f.add(start, end+1+16)
	case next == ':' && len(word) >= 8 && isAll(strings.TrimPrefix(word, "bot"), digit) && strings.HasPrefix(rest, "AA") && skip(rest, 0, inWord) >= 30:
		// A Telegram bot's.
		return f.add(end+1, skip(text, end+1, inWord))
	}
	return false
}

// configToken takes the commonest forms by their start alone, since a configuration has no prose that they could be a word of.
func (f *finder) configToken(start, end int) bool {
	from := skipOne(f.text, start, "sk-", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "hf_", "npm_")
	if strings.HasPrefix(f.text[start:], "xox") && byteAt(f.text, start+len("xoxb")) == '-' {
		from = start + len("xoxb-")
	} else if from == start {
		from = skipOne(f.text, start, "AKIA", "AIza", "eyJ")
	}
	if from == start {
		return false
	}
	end = skip(f.text, end, inWord|dot)
	return end-from >= 12 && f.add(start, end)
}

// webhooks are the addresses whose rest lets anyone post.
var webhooks = []string{
	"hooks.slack.com/services/", "discord.com/api/webhooks/", "open.feishu.cn/open-apis/bot/v2/hook/", "open.larksuite.com/open-apis/bot/v2/hook/",
}

// address takes the password of a URL or of Go's address of a MySQL server, and a webhook's key.
func (f *finder) address(start, end int) bool {
	text := f.text
	if byteAt(text, end) == '(' && byteAt(text, start-1) == '@' && text[start:end] == "tcp" {
		before := text[max(start-longestValue, 0) : start-1]
		before = before[strings.LastIndexAny(before, " \t\n\"'`")+1:]
		_, password, _ := strings.Cut(before, ":")
		return isPassword(password) && f.add(start-1-len(password), start-1)
	}
	if byteAt(text, end) != ':' {
		return false
	}
	from := skipOne(text, end, "://", `:\/\/`)
	if from == end {
		return false
	}
	if key := skipOne(text, from, webhooks...); key > from {
		stop := skip(text, key, inWord|sign)
		return stop-key >= 20 && !isPlaceholder(text[key:stop]) && f.add(key, stop)
	}
	if f.inConfig {
		if at := strings.LastIndexByte(text[from:f.endAt(from, " \t\r\n/\"'")], '@'); at > 0 {
			return f.add(from, from+at)
		}
	}
	rest := text[from:f.plainEnd(from)]
	host, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(host, '@')
	user, password, hasPassword := strings.Cut(rest, ":")
	if port := skip(password, 0, digit); strings.ContainsAny(user, "/?#[") || port > 0 && strings.IndexByte("/?", byteAt(password, port)) >= 0 {
		hasPassword = false
		at = strings.IndexByte(host[:strings.IndexAny(host+"?", "?#")], '@')
	} else if at < 0 && hasPassword {
		// People do not escape the slash in a password.
		at = strings.IndexByte(rest, '@')
	}
	switch {
	case at <= 0, strings.HasPrefix(rest[at:], "@sha256:"):
		return false
	case f.inConfig:
		return f.add(from, from+at)
	case !hasPassword || len(user) > at:
		user, password = rest[:at], ""
	default:
		password = rest[len(user)+1 : at]
	}
	if len(user) >= 20 && isAll(user, inWord) && isRandom(user) {
		return f.add(from, from+at)
	}
	return isPassword(password) && f.add(from+at-len(password), from+at)
}

// isPassword judges what stands where nothing but a password can.
func isPassword(value string) bool {
	return value != "" && !isPlaceholder(value) && !isOneOf(value, " password passwd pass pwd token ")
}

// passwordFlags says for each program what precedes a password. It follows directly, so `mysql -p name` has none.
func passwordFlags(program string) []string {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		return []string{" -p"}
	case "sshpass", "login", "mongosh", "mongo":
		return []string{" -p "}
	case "redis-cli":
		return []string{" -a "}
	case "sqlcmd":
		return []string{" -P "}
	case "curl":
		return []string{" -u ", " --user "}
	case "ConvertTo-SecureString":
		return []string{" -String ", "String "}
	case "IDENTIFIED", "identified":
		return []string{" BY '", " by '"}
	}
	return nil
}

// command takes a password that only the program before it marks as one. It gives false, since the words between may
// hold other secrets.
func (f *finder) command(start, end int) bool {
	flags := passwordFlags(f.text[start:end])
	if flags == nil || !is(f.text, skipOne(f.text, end, ".exe"), blank) {
		return false
	}
	line := f.text[start:f.reach(start, longestValue)]
	for at := range len(line) {
		f.spent++
		// A backslash, a backtick or a caret carries a command on.
		if line[at] == '\n' && !strings.ContainsAny(line[max(at-2, 0):at], "\\`^") || skipOne(line, at, " && ", " | ", "; ") > at {
			break
		}
		from := skipOne(line, at, flags...)
		if from == at {
			continue
		}
		first, last, _ := f.valueAt(start + len(strings.TrimSuffix(line[:from], "'")))
		if strings.HasPrefix(line, "curl") {
			first += strings.IndexByte(f.text[first:last]+":", ':') + 1
		}
		if first < last && f.text[first] != '-' && isPassword(f.text[first:last]) {
			f.found = append(f.found, span{first, last, f.text[first:last]})
		}
		break
	}
	return false
}
