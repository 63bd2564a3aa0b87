package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALineShowsOnlyWhatIsKnownToBeNoCredential(t *testing.T) {
	for line, want := range map[string]string{
		"- id: webserver":                     "",
		"      name: '@me/dsh-plugin'":        "",
		"    name: file:///C:/my%20own/a.js":  "",
		"    disabled: true":                  "",
		"    maxTokens: 4096":                 "",
		"  - insert:":                         "",
		"[]":                                  "",
		"    apiKeyEnv: MY_KEY":               "",
		"    anything: hunter2":               "    anything: •••",
		"    pin: 1234":                       "    pin: •••",
		"    - hunter2":                       "    - •••",
		"    - 123456":                        "    - •••",
		"# old key hunter2":                   "# •••",
		"    id: a # hunter2":                 "    id: •••",
		"    env: {TOKEN: hunter2}":           "    env: •••",
		"    url: https://me:hunter2@a.b/c?d": "    url: https://a.b/•••",
		"    model: sk-abcdefghijklmnop":      "    model: •••",
		"sk-abcdefghijklmnop: a":              "•••: •••",
		"    model: chat apiKey: hunter2":     "    model: •••",
		"    id: a, token:hunter2,":           "    id: •••,",
		"    DB_PASSWORD_2: 123456":           "    DB_PASSWORD_2: •••",
		"    url: https://a.b/c?key=hun@ter2": "    url: •••",
		"    inject: [a, b]":                  "",
		"    name: cordis:group":              "",
		"password:hunter2":                    "•••",
	} {
		if want == "" {
			want = line
		}
		assert.Equal(t, want, MaskLine(line, false))
	}
	assert.Equal(t, `    "@me/a": "^1.2.3",`, MaskLine(`    "@me/a": "^1.2.3",`, true))
	assert.Equal(t, `      "@me/a",`, MaskLine(`      "@me/a",`, true))
	assert.Equal(t, `    "a": "git+https://a.b/•••",`, MaskLine(`    "a": "git+https://hunter2@a.b/c.git",`, true))
}

func TestACopyKeepsItsShapeWithoutItsSecrets(t *testing.T) {
	const kept = "- {id: credentials, name: dsh-auth, auth: basic, hotkey: ctrl+k, token: !!js process.env.T, secret: true}\n"
	assert.Equal(t, kept+"- apiKey: aa-a1 # why\n  env: {A_TOKEN: \"aaa 1\", b: c}\n  args: [--token, aa1]\n  url: https://aa:aa@a.b\n",
		WithoutSecrets(kept+"- apiKey: sk-b2 # why\n  env: {A_TOKEN: \"Two 2\", b: c}\n  args: [--token, xy9]\n  url: https://me:pw@a.b\n"))
}

func TestACopyLosesAKeyHoweverItWasTyped(t *testing.T) {
	for _, text := range []string{
		"  key: 0f3hunter2c9d84e7b1a\r\n", "  url: https://a.b/mcp?key=0f3hunter2c9d84e7b1a&c=d\n", "  pass: hunter2\n", "  apiKey：hunter2\n",
		"[]\nk\x00:\x00 \x00h\x00u\x00n\x00t\x00e\x00r\x002\x00\n\x00",
	} {
		assert.NotContains(t, strings.ReplaceAll(WithoutSecrets(text), "\x00", ""), "hunter2")
	}
	const kept = "  key: ./certificates/server.pem\n  bypass: localhost\n"
	assert.Equal(t, kept, WithoutSecrets(kept))
}

func TestAProgramsOutputLosesTheValuesOfTheFiles(t *testing.T) {
	files := map[string][]byte{
		"cordis.patch.yml": []byte("- id: a\n  config: {word: open-sesame, name: my-plugin}\n  other: \"correct horse\" # why\n"),
		".env":             []byte("export A=pw12\r\n"), ".credentials.yaml": []byte("B: zz99\n"),
	}
	assert.Equal(t, "my-plugin got \"•••\", •••, ••• and •••\n 3 |   other: •••",
		Scrub("my-plugin got \"open-sesame\", correct horse, pw12 and zz99\n 3 |   other: \"correct h ...", files))
}

// What is harmless in code or prose may still be a credential in a configuration.
func TestAConfigurationIsGivenNoBenefitOfTheDoubt(t *testing.T) {
	for _, text := range []string{
		"syncToken: hunter", "HOST_TOKEN=hunter", "GPG_KEY: hunter", "PASS: hunter", "{PWD: hunter, b: c}", `c:\token=hunter`, "password==hunter",
		"primaryKey: hunter-0123456789", "basicauth: hunter-0123456789", "password: |\n  密码hunter\nb: c", "args: [--sync-token, hunter]",
	} {
		assert.NotContains(t, WithoutSecrets(text), "hunter")
	}
	for _, value := range []string{"sk-hunter-two-three", "hf_hunter1234567", "xoxe-hunter123456", "eyJhunter1234567", "https://me:密码hunter@a.b", "https://me:1?hunter@a.b"} {
		assert.NotContains(t, WithoutSecrets("name: "+value)+MaskLine("name: "+value, false)+Scrub(value, nil), "hunter")
	}
	for _, name := range []string{"smtppass", "userpin", "primaryKey", "syncToken"} {
		assert.Equal(t, name+": •••", MaskLine(name+": 123456", false))
	}
	assert.Equal(t, []string{"GPG_KEY", "HOST_TOKEN"}, SecretNames("GPG_KEY=a\nPWD=/b\nHOST_TOKEN=c\nPATH=d"))
}
