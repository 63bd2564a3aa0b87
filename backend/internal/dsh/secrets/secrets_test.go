package secrets

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/logscript"
)

const (
	hexDigits = "0123456789abcdef"
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base62    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// maker makes keys up, so that this file holds none for a scanner to find.
type maker struct{ *rand.Rand }

func newMaker(seed uint64) maker { return maker{rand.New(rand.NewPCG(seed, 20))} }

func (m maker) of(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(text)
}

func (m maker) uuid() string {
	return m.of(hexDigits, 8) + "-" + m.of(hexDigits, 4) + "-4" + m.of(hexDigits, 3) + "-a" + m.of(hexDigits, 3) + "-" + m.of(hexDigits, 12)
}

func (m maker) keyLines() []string {
	return []string{m.of(base62+"+/", 64), m.of(base62+"+/", 64), m.of(base62+"+/", 64), m.of(base62, 10) + "=="}
}

func armourOf(edge, label string) string { return "-----" + edge + " " + label + "-----" }

// escaped is a text as a string of JSON has it.
func escaped(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// assertMasked tries a text with a § where the secret stands: as it is, and escaped once and twice.
func assertMasked(t *testing.T, text, secret string) {
	t.Helper()
	for range 3 {
		whole := strings.ReplaceAll(text, "§", secret)
		if masked := Mask(whole); masked != strings.ReplaceAll(text, "§", Hidden) {
			t.Errorf("%.150q became %.150q", whole, masked)
			return
		}
		text, secret = escaped(text), escaped(secret)
	}
}

func TestAKeyIsKnownByItsForm(t *testing.T) {
	for seed := range uint64(20) {
		m := newMaker(seed)
		for _, key := range []string{
			"sk-" + m.of(hexDigits, 32), "sk-" + m.of(base62, 48), "sk-proj-" + m.of(base62+"-_", 120) + "A", "sk-ant-api03-" + m.of(base62+"-_", 93) + "AA",
			"sk-or-v1-" + m.of(hexDigits, 64), "sk-" + m.of(base62[:26], 48), "LTAI5t" + m.of(base62, 18), "AKID" + m.of(base62, 32), "AKLT" + m.of(base62, 43),
			"bce-v3/ALTAK-" + m.of(base62, 21) + "/" + m.of(hexDigits, 40), "ms-" + m.uuid(), m.of(hexDigits, 32) + "." + m.of(base62, 16),
			"AKIA" + m.of(capitals, 16), "AIza" + m.of(base62+"-_", 35), "ghp_" + m.of(base62, 36), "github_pat_" + m.of(base62, 22) + "_" + m.of(base62, 59),
			"glpat-" + m.of(base62, 20), "npm_" + m.of(base62, 36), "hf_" + m.of(base62[:52], 34), "sk_live_" + m.of(base62, 24),
			"xoxb-" + m.of(hexDigits[:10], 12) + "-" + m.of(base62, 24), "SG." + m.of(base62, 22) + "." + m.of(base62, 43),
			"eyJ" + m.of(base62, 33) + ".eyJ" + m.of(base62+"-_", 80) + "." + m.of(base62+"-_", 43), "MIIEvQ" + "IBADAN" + m.of(base62+"+/", 1600),
		} {
			for _, text := range []string{"§", "Use §.", "用这个§试试，", "a\n§\nb", "`§`", "${K:-§}", "?q=a%20§&b", `["§"]`} {
				assertMasked(t, text, key)
			}
			assert.Equal(t, "\x1b[1;32m•••\x1b[0m", Mask("\x1b[1;32m"+key+"\x1b[0m"))
		}
	}
}

func TestAKeyIsKnownByItsName(t *testing.T) {
	for seed := range uint64(20) {
		m := newMaker(seed)
		for _, text := range []string{
			"ARK_API_KEY=§\r\nPORT=80", "export AWS_SECRET_ACCESS_KEY=§ && run", `$env:DEEPSEEK_API_KEY = "§"`, "$env:API_TOKEN='§'; node a", `set "API_KEY=§"`,
			"set API_KEY=§", `setx API_KEY "§"`, "ENV APP_SECRET §", `[Environment]::SetEnvironmentVariable("API_KEY", "§", "User")`, "API_KEY_PROD=§",
			"  apiKey: §\n  model: a", "client_secret: '§' # old", `{"accessKeySecret":"§","region":"cn"}`, `{'SecretKey': '§'}`, "token = §\n",
			`os.environ["API_KEY"] = "§"`, `const apiKey: string = "§";`, `apiKey := "§"`, `'secret' => '§',`, `OpenAI(api_key="§", base_url=url)`,
			`curl -H "Authorization: Bearer §" https://a.b`, `-H 'x-api-key: §'`, `{"Authorization": "Basic §"}`, "send Bearer § along", "tool --token § --fast",
			"tool --api-key=§", `["--token", "§"]`, "https://oapi.dingtalk.com/robot/send?access_token=§&t=1", "//registry.example/:_authToken=§",
			"AccountName=a;AccountKey=§;Suffix=b", "- name: API_TOKEN\n  value: §\n", `<add key="ApiKey" value="§"/>`, "<secret>§</secret>",
			"我的密钥是§，请配置", "API Key：§。", "令牌：\n§\n", "**API key:** `§`", "My API key is §.", "| API key | § |", "  3→SECRET_KEY=§",
			"secret: |\n  §\nnext: 1",
		} {
			for _, key := range []string{m.of(hexDigits, 32), m.uuid(), m.of(base62+"+/", 38) + "==", m.of(base62, 24)} {
				assertMasked(t, text, key)
			}
		}
		assertMasked(t, "Cookie: §\nHost: a", "theme=dark; sid="+m.of(hexDigits, 32))
		for _, text := range []string{"AMAP_KEY=§", "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=§", "https://open.feishu.cn/open-apis/bot/v2/hook/§", "https://§@git.example/a.git"} {
			assertMasked(t, text, m.uuid())
		}
	}
}

func TestAPasswordIsKnownByItsPlace(t *testing.T) {
	for _, text := range []string{
		"postgres://app:§@db.example:5432/shop", "redis://:§@cache", "mongodb+srv://a%40b:§@c.example/?x=y@z", "连接mysql://root:§@10.0.0.1/db失败", "root:§@tcp(db:3306)/shop",
		"DB_PASSWORD=§\nA=b", "PGPASSWORD=§ psql", "  password: §\n", `"password": "§",`, "spring.datasource.password=§", "Server=a;Password=§;User Id=sa", "UID=a;PWD=§;",
		"jdbc:mysql://a/b?user=c&password=§&ssl=true", "mysql -u root -p§ shop", "sshpass -p '§' ssh a", "curl -s \\\n -u admin:§ https://a.b", "redis-cli -h a -a §",
		`ConvertTo-SecureString "§" -AsPlainText`, "CREATE USER a IDENTIFIED BY '§';", "ALTER USER a WITH PASSWORD '§';", "<password>§</password>", "login --password §",
		"数据库密码是§，端口 3306", "密码：§", "The password is §.", "${DB_PASSWORD:-§}",
	} {
		for _, password := range []string{"hunter22", "Tr0ub4dor&3", "p@ss#W0rd!", "Zx9/kq+77"} {
			assertMasked(t, text, password)
		}
	}
	for text, password := range map[string]string{
		"POSTGRES_PASSWORD: §\n": "postgres", `PASSWORD="§"`: "correct horse battery", "amqp://guest:§@localhost": "guest", "JWT_SECRET=§": "keyboardcat",
		"邮箱的授权码是 §": "xkqmzpvbrtwnbeja", "密码是§，": "aeiouqwertyuiopa", "The app password is §.": "xkqmzpvbrtwnbeja",
		"password: §": "123456", `password = '§'`: `a"b\c9`, "DB_PASS=§": "$ecret(99)x",
	} {
		assert.Equal(t, strings.ReplaceAll(text, "§", Hidden), Mask(strings.ReplaceAll(text, "§", password)))
	}
}

func TestAPrivateKeyIsMaskedHoweverItIsShown(t *testing.T) {
	for seed := range uint64(20) {
		lines := newMaker(seed).keyLines()
		begin, end := armourOf("BEGIN", "RSA PRIVATE KEY"), armourOf("END", "RSA PRIVATE KEY")
		body := strings.Join(lines, "\n")
		assertMasked(t, "Here:\n"+begin+"\n§\n"+end+"\nThanks", body)
		assertMasked(t, begin+"\r\n§\r\n"+end, strings.Join(lines, "\r\n"))
		assertMasked(t, begin+" § "+end, strings.Join(lines, " "))
		assertMasked(t, "1: "+begin+"\n2: §\n6: "+end, lines[0]+"\n3: "+lines[1]+"\n4: "+lines[2]+"\n5: "+lines[3])
		assertMasked(t, `"`+begin+`" +`+"\n\"§\" +\n\""+end, strings.Join(lines, "\" +\n\""))
		assertMasked(t, begin+"\nProc-Type: 4,ENCRYPTED\n\n§\n"+end, body)
		assertMasked(t, begin+"\n§", body[:75])
		assertMasked(t, begin+"\n§… (cut)", body[:140])
		assertMasked(t, begin+"\n§\n\nWhy does that fail?", body[:129])
		assertMasked(t, "$ tail -4 id\n§\n"+end, body[65:])
		for _, label := range []string{"CERTIFICATE", "PUBLIC KEY"} {
			public := armourOf("BEGIN", label) + "\n" + body + "\n" + armourOf("END", label)
			assert.Equal(t, public, Mask(public))
		}
	}
}

func TestHashesIDsCodeAndPlaceholdersStay(t *testing.T) {
	m := newMaker(1)
	sha, sum, id := m.of(hexDigits, 40), m.of(hexDigits, 64), m.uuid()
	for _, text := range []string{
		"commit " + sha, sum + "  app.zip", "sha256:" + sum, id, "session-" + id, "call_00_" + m.of(base62, 24), "task-" + sha, "disk-" + id,
		`"integrity": "sha512-` + m.of(base62+"+/", 86) + `=="`, "golang.org/x/text v0.3.0 h1:" + m.of(base62+"+/", 43) + "=", "data:image/png;base64," + m.of(base62+"+/", 400),
		"key: " + sha, `{"key":"` + id + `"}`, `"key": "session-` + id + `"`, "CACHE_KEY=" + sum, "Idempotency-Key: " + id, "nextPageToken=" + m.of(base62, 30),
		"fix the token " + sha, "api_key_id: " + id, "password_hash = " + sum, "publicKey: " + m.of(base62, 44), "ssh-ed25519 AAAA" + m.of(base62, 64),
		"docker://node:20@sha256:" + sum, "git+ssh://git@github.com:22/a/b.git@" + sha, "ssh://git@github.com:a/b.git", "https://a.b:8080/@scope/c", "http://a.b?mail=c@d.e",
		"http://localhost:5173/@vite/client", "https://unpkg.com/react@18.2.0", "http://[::1]:80/@a", "mailto:a@b.c",
		"token = getToken()", `api_key=os.environ["API_KEY"]`, `API_KEY=os.getenv("KEY2")`, "apiKey: process.env.DEEPSEEK_API_KEY,", "API_KEY=process.env.KEY", "password = args.password",
		"password: string", "password?: string;", "password: Optional[str] = None", "connect(password=password, token=token2)", "password: hashedPassword\n", "secret = base64.b64decode(raw)",
		"const token = await oauth2Client.getAccessToken()", "auth: oauth2Client,", "token = cfg.s3.token", "if password == other1234 {", `log("password: " + pw1 + "x")`, `"token="+t1+"&a"`,
		"Password string `json:\"password\"`", `<input type="password" name="password1" />`, `"password": "Enter your password"`, `"password": "请输入密码"`, `password: "Password"`,
		`ACCESS_TOKEN = "access_token"`, `apiKeyEnv: DEEPSEEK_API_KEY`, `apiKey: "DEEPSEEK_API_KEY"`, `["API_KEY", "DB_PASSWORD"]`, `STORAGE_KEY = "app-settings-v2"`, `credentials: "same-origin"`,
		"max_tokens: 4096", `"inputTokens":12345678`, `token: "identifier"`, `eos_token="<|endoftext|>"`, "id-token: write", "PWD=/home/me/app2", "--- PASS: TestLogin2 (0.01s)", "bypass=abc12345",
		"private_key: ./certs/server1.pem", `PRIVATE_KEY=C:\keys\id2`, "API_KEY=\nOTHER_THING=abc123def456ghi789", "password:\n  type: string", "mysql -u root -p shop2024", "mkdir -p build2024",
		"API_KEY=your_api_key_here", "API_KEY=<your key>", "API_KEY=sk-" + strings.Repeat("x", 32), "sk-your-deepseek-key", "sk-...", "TOKEN=${GITHUB_TOKEN}", "TOKEN=$GH_TOKEN", "set KEY=%API_KEY%",
		"password: ********", "token: ${{ secrets.NPM_TOKEN }}", `"Authorization": "Bearer ${token}"`, "Authorization: Bearer YOUR_TOKEN", "Authorization: Bearer <token>", "PASSWORD=$(cat file1)",
		"postgres://user:password@localhost/db", "postgres://app:${DB_PASSWORD}@db", "mysql://%s:%s@%s/a", "https://{user}:{password}@a.b", "-Password $env:DB_PASSWORD",
		"sk-learn-model-selection", "sk-ecdsa-sha2-nistp256@openssh.com", "npm_package_dependencies_typescript", "hf_hub_download", "ms-python.vscode-pylance-2024", "ASIA_PACIFIC_REGION_NAME",
		"Each is identified by its name", `"pbkdf2-password": "^1.2.1"`, "apiKey: z$1.string().min(1),", "pass force_zip64 to it", "userPass = '%s:%s'",
		"getKey: (sha256: Hash) => Key", "openToken: bind(advapi32, name)",
		"The password is incorrect.", "the token is base64 encoded", "密码是 SHA256 加密的", "密码为空时报错", "密码长度 8-20 位", "Use Bearer authentication",
		"密钥：AES-256-GCM，令牌：OAuth2.0 方式", "secret: HMAC-SHA256", "密码：SM4-CBC 加密", "a password misconfiguration",
		`HasPrefix(s, "` + armourOf("BEGIN", "PRIVATE KEY") + `") && parsePrivateKeyFromPem(s)`, armourOf("BEGIN", "PRIVATE KEY") + "\n...\n" + armourOf("END", "PRIVATE KEY"),
	} {
		assert.Equal(t, text, Mask(text))
		assert.Equal(t, escaped(text), Mask(escaped(text)))
	}
}

func TestAKnownSecretIsMaskedWhereNothingMarksIt(t *testing.T) {
	m := newMaker(2)
	key, lines := m.of(hexDigits, 32), m.keyLines()
	pem := armourOf("BEGIN", "PRIVATE KEY") + "\n" + strings.Join(lines, "\n") + "\n" + armourOf("END", "PRIVATE KEY")
	path := filepath.Join(t.TempDir(), "session.jsonl.zstd")
	log := logscript.New(t, path, "a", "/project").Turn("postgres://postgres:postgres@db and mysql://a:p%40ss-w0rd@db")
	log.Call("read", logscript.Object{"file_path": ".env"}, "A=b\nAPI_KEY="+key+"\n"+pem, false)
	log.Call("db", logscript.Object{"password": `qu"ote\9x`, "args": []string{"--token", "abcd1234efgh5678"}}, "", false).End("completed").Flush()
	var known Known
	_, err := known.LearnLog(t.Context(), path, sessionlog.Cursor{})
	require.NoError(t, err)
	assert.Equal(t, 6, known.Count())

	masker := known.Masker()
	for text, want := range map[string]string{
		"试试" + key + "吧": "试试•••吧", "a " + key[:9] + "\r\n  " + key[9:] + " b": "a ••• b", key[:20] + " […] ": "••• […] ", "Line 2 is " + lines[1]: "Line 2 is •••",
		"Try p@ss-w0rd.": "Try •••.", `It is qu"ote\9x`: "It is •••", "Start postgres": "Start postgres", key[:8]: key[:8], pem: Mask(pem),
	} {
		assert.Equal(t, want, masker.Mask(text))
	}
	assert.Equal(t, 4, masker.Count(), "each counts once")
	assert.Equal(t, "Log in with •••", masker.MaskCut("Log in with p@ss-"))
	assert.Equal(t, "ftp://a:•••", new(Masker).MaskStart("ftp://a:hunter22@b and PASSWORD=other123", 12))
}

func TestMarkdownsEscapesDoNotHideASecret(t *testing.T) {
	assert.Equal(t, "Use •••", Mask(`Use ghp\_`+newMaker(5).of(base62, 36)))
	assert.Equal(t, `DB\_PASSWORD=•••`, Mask(`DB\_PASSWORD=a\_b\*c123`))
	assert.Equal(t, "PASSWORD=•••, so ••• or •••", Mask(`PASSWORD=a_b*c123, so a\_b\*c123 or a\_b*c123`))
}

func TestATextFullOfNamesIsNotReadAgainForEach(t *testing.T) {
	for _, piece := range []string{"token=", "password:", "cookie: ", "SG.a.", "key=/", "curl ", "token='\\"} {
		f := finder{text: strings.Repeat(piece, 100_000/len(piece)) + "\nPASSWORD=hunter22"}
		found := f.all()
		assert.Less(t, f.spent, 50*len(f.text), piece)
		assert.Equal(t, "hunter22", found[len(found)-1].value, piece)
	}
	long := strings.Repeat("a", 4000)
	assert.Equal(t, "PASSWORD=••• •••", Mask("PASSWORD="+long+"1 "+long), "a long start is passed over at once")
}

func TestAFileIsReadInAnySizeAndEncoding(t *testing.T) {
	line := "API_KEY=" + newMaker(3).of(hexDigits, 32) + "\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line)
	require.NoError(t, err)
	for content, want := range map[string]int{line: 1, wide: 1, strings.Repeat("\n", pieceBytes-24) + line: 1, "": 0, "\x89PNG\x00" + line: 0} {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		var known Known
		require.NoError(t, known.LearnFile(t.Context(), path))
		assert.Equal(t, want, known.Count())
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{"password:", `token="\`, "a://b:@", "curl -u ", armourOf("END", "PRIVATE KEY"), "密码是", "secret: |\n a", ":a@tcp(", "cookie: a=1"} {
		f.Add(seed)
	}
	f.Fuzz(survive)
}

// Random bytes seldom spell a name, so this joins the pieces that the rules look for.
func TestAnyMixOfMarksIsSurvived(t *testing.T) {
	pieces := []string{
		"password", "API_KEY", "token", "key", "cookie", "密码", "是", "：", "is", "value", "Bearer", "curl", "mysql", "IDENTIFIED", " BY '", " -u ", " -p", "--",
		"=", ":", ":-", "://", "@", "tcp(", "/", "?", "&", ";", ",", ".", "...", "|", ">", "<", "{", "}", "$", "%", "(", "[", "**", "```", "“", "!",
		" ", " ", "\n", "\n  ", "- ", `\`, `\n`, `"`, `"`, "'", "\x1b[", "m", "a", "12", "hunter22", strings.Repeat("aB3", 15), "sk-", "eyJ",
		armourOf("BEGIN", "PRIVATE KEY"), armourOf("END", "PRIVATE KEY"), "hooks.slack.com/services/",
	}
	m := newMaker(4)
	for range 5000 {
		chosen := []string{pieces[m.IntN(14)]}
		for range m.IntN(8) {
			chosen = append(chosen, pieces[m.IntN(len(pieces))])
		}
		text := strings.Join(chosen, "")
		require.NotPanics(t, func() { survive(t, text) }, "%q", text)
	}
}

func survive(t *testing.T, text string) {
	assert.Equal(t, text, ReplaceInConfig(text, func(secret string) string { return secret }))
	line, err := json.Marshal(map[string]string{text: text})
	require.NoError(t, err)
	var known Known
	new(jsonReader).learn(&known, line, 0)
	new(jsonReader).learn(&known, []byte(text), 0)
	if masked := known.Masker().MaskCut(text); masked != text {
		assert.Contains(t, masked, Hidden)
	}
}
