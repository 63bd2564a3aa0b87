package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Hidden stands for what is not shown.
const Hidden = "•••"

// A plugin may keep a password under any name, so a value is shown only where it is known to be none.
var (
	// A line is its indentation and marks, perhaps a key, and the rest.
	yamlLine = regexp.MustCompile(`^([\s#-]*)(?:(["']?[@\w./-]+["']?)([ \t]*:(?:[ \t]+|$)))?(.*?)(,?\s*)$`)
	envLine  = regexp.MustCompile(`^[\s#]*(?:export\s+)?[\w.-]+\s*[=:：]\s*`)

	plainKey = regexp.MustCompile(`(?i)^["']?(id|name|inject|default|api|host|version|platform|patch|compression|effort|` +
		`\w*(model|provider|preset|theme|locale|language|mode|effort|keyenv|displayname))["']?$`)
	plainValue = regexp.MustCompile(`^["']?[\pL\pN@.\[/][\pL\pN@._/\\:~%, \[\]-]*["']?$`)
	// secondPair is another key on the same line, as in brackets or where a line break was lost.
	secondPair   = regexp.MustCompile(`[\s,][\w-]+:`)
	literalValue = regexp.MustCompile(`^(true|false|null|~|[\[\]{}|>+-]*|-?\d{1,7}(\.\d+)?)$`)
	packageValue = regexp.MustCompile(`^"([\^~<>=]*\d+\.[\w.+-]*|\*|latest|(file|link|workspace):[^"@]*)"$`)
	packageName  = regexp.MustCompile(`^"(@[\w.-]+/)?[\w.-]+"$`)
	address      = regexp.MustCompile(`^(["']?[a-z+]+://)(?:[^/?#]*@)?([\w.-]+(?::\d+)?)(?:[/?#][^@]*?)?(["']?)$`)

	secretKey = regexp.MustCompile(`(?i)secret|passw|passcode|(key|token|pwd|pass|pin|auth|authorization|cookie|credentials?)[\d_]*["']?$`)
	// secretWord is narrower than secretKey, because a wrong guess there makes a sound configuration fail its trial.
	secretWord = `(?i:(?:api|access|secret|private|app|license|auth|_)[_-]?key|token|secret|password|passwd|authorization|cookie)`
	// secretValue has the value in its first group. One that starts with a mark of YAML's is no plain text.
	secretValue = regexp.MustCompile(`(?m)(?:` + secretWord + `|(?i:(?:\b|_)(?:pass|pwd)))["']?[ \t]*[:=：][ \t]*` +
		`("[^"\n]*"|'[^'\n]*'|[|>][+-]?(?:\r?\n[ \t]+[^\s:]+\r?$)+|[^\s,}\]#!&*|>"'\[{][^\n,}\]#"']*)`)
	// longKey is under a name that may also be a hotkey's or a file's.
	longKey = regexp.MustCompile(`(?i)(?:key|auth|credentials?)["']?[ \t]*[:=：][ \t]*["']?(\w[\w.+=-]{15,})`)
	// wideLine is in UTF-16, where no name can be recognised.
	wideLine       = regexp.MustCompile(`(?m)^(.*\x00.*)$`)
	secretVariable = regexp.MustCompile(`(?m)^[ \t]*(?:export )?(\w*` + secretWord + `)[ \t]*[:=]`)
	secretArgument = regexp.MustCompile(`--[\w-]*` + secretWord + `["']?(?:,|\s+-)?\s+["']?([^\s"',\]-][^\s"',\]]*)`)
	knownToken     = regexp.MustCompile(`(?:^|[^\w-])((?:sk-|gh[pos]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_)[\w-]{12,}|(?:AKIA|AIza|eyJ)[\w.-]{12,})`)
	urlPassword    = regexp.MustCompile(`[a-z]://([^\s/@"']+)@`)
	longWord       = regexp.MustCompile(`[A-Za-z0-9]{20,}`)
)

// MaskLine hides what may be a credential in a line of a configuration file. It needs no other line, so the file may be broken.
func MaskLine(line string, inManifest bool) string {
	start, value, end := splitLine(line)
	return maskTokens(start+shownOf(start, value, inManifest)) + end
}

func splitLine(line string) (start, value, end string) {
	parts := yamlLine.FindStringSubmatch(line)
	if parts == nil {
		return "", line, ""
	}
	return parts[1] + parts[2] + parts[3], parts[4], parts[5]
}

func shownOf(start, value string, inManifest bool) string {
	key := strings.Trim(start, " \t#-:")
	isNumber := strings.ContainsAny(value, "0123456789")
	switch {
	case literalValue.MatchString(value) && (!isNumber || key != "" && !secretKey.MatchString(key)):
	case inManifest && (packageValue.MatchString(value) || key == "" && packageName.MatchString(value)):
	case secretKey.MatchString(key):
		return Hidden
	case address.MatchString(value) && !strings.Contains(value, "file://"):
		return address.ReplaceAllString(value, "$1$2/"+Hidden+"$3")
	case !plainKey.MatchString(key) || !plainValue.MatchString(value) || secondPair.MatchString(value):
		return Hidden
	}
	return value
}

func maskTokens(text string) string {
	text = replaceSecrets(text, func(string) string { return Hidden }, knownToken, urlPassword)
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			return Hidden
		}
		return word
	})
}

// replaceSecrets replaces the first group of each match.
func replaceSecrets(text string, with func(string) string, patterns ...*regexp.Regexp) string {
	for _, pattern := range patterns {
		var out strings.Builder
		done := 0
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			out.WriteString(text[done:at[2]] + with(text[at[2]:at[3]]))
			done = at[3]
		}
		text = out.String() + text[done:]
	}
	return text
}

// WithoutSecrets overwrites the letters and digits of what is plainly a credential. Types, lines and columns stay.
func WithoutSecrets(text string) string {
	return replaceSecrets(text, func(secret string) string {
		if slices.Contains([]string{"true", "false", "null"}, strings.TrimSpace(secret)) {
			return secret
		}
		var before rune
		return strings.Map(func(r rune) rune {
			escaped := before == '\\'
			switch before = r; {
			case escaped && r != 'u':
			case unicode.IsDigit(r):
				return '1'
			case unicode.IsLetter(r) && !escaped:
				return 'a'
			}
			return r
		}, secret)
	}, secretValue, longKey, wideLine, secretArgument, knownToken, urlPassword)
}

// SecretNames gives the variables that plainly hold credentials, in a credentials file or a list of NAME=value lines.
func SecretNames(text string) (names []string) {
	for _, match := range secretVariable.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// The shortest values that Scrub looks for. Shorter ones would match ordinary words.
const shortestSecret, shortestValue = 4, 6

// quotedLine is how a YAML reader quotes the lines around an error, which it may cut short.
var quotedLine = regexp.MustCompile(`(?m)^(.*?\b\d+ \| )(.*)$`)

// Scrub hides, in what a program has printed, all that MaskLine would hide in these files. They go by name.
func Scrub(output string, files map[string][]byte) string {
	var values []string
	for name, data := range files {
		text, _ := Decode(data)
		for _, line := range Lines(text) {
			line, _, _ = strings.Cut(TrimEnding(line), " #")
			// A line may hold one value with commas in it, or several in brackets.
			for _, piece := range append(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("{}[],", r) }), line) {
				start, value, _ := splitLine(piece)
				shortest := shortestValue
				if IsCredentials(name) || secretKey.MatchString(strings.Trim(start, " \t:")) {
					value, shortest = envLine.ReplaceAllString(value, ""), shortestSecret
				} else if shownOf(start, value, strings.HasSuffix(name, ".json")) == value {
					continue
				}
				if value = strings.Trim(value, `"'`); len(value) >= shortest {
					values = append(values, value)
				}
			}
		}
	}
	output = quotedLine.ReplaceAllStringFunc(output, func(line string) string {
		parts := quotedLine.FindStringSubmatch(line)
		return parts[1] + MaskLine(parts[2], false)
	})
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, value := range values {
		output = strings.ReplaceAll(output, value, Hidden)
	}
	return maskTokens(output)
}

// MaskName hides the password of a plugin's name that is a URL.
func MaskName(name string) string {
	return replaceSecrets(name, func(string) string { return Hidden }, urlPassword)
}
