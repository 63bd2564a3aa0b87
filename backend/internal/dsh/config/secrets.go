package config

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"dsh-keeper/backend/internal/dsh/secrets"
	"dsh-keeper/backend/internal/lazy"
)

// A plugin may keep a password under any name, so a value is shown only where it is known to be none.
var (
	// A line is its indentation and marks, perhaps a key, and the rest.
	yamlLine = lazy.Regexp(`^([\s#-]*)(?:(["']?[@\w./-]+["']?)([ \t]*:(?:[ \t]+|$)))?(.*?)(,?\s*)$`)
	envLine  = lazy.Regexp(`^[\s#]*(?:export\s+)?[\w.-]+\s*[=:：]\s*`)

	plainKey = lazy.Regexp(`(?i)^["']?(id|name|inject|default|api|host|version|platform|patch|compression|effort|` +
		`\w*(model|provider|preset|theme|locale|language|mode|effort|keyenv|displayname))["']?$`)
	plainValue = lazy.Regexp(`^["']?[\pL\pN@.\[/][\pL\pN@._/\\:~%, \[\]-]*["']?$`)
	// secondPair is another key on the same line, as in brackets or where a line break was lost.
	secondPair   = lazy.Regexp(`[\s,][\w-]+:`)
	literalValue = lazy.Regexp(`^(true|false|null|~|[\[\]{}|>+-]*|-?\d{1,7}(\.\d+)?)$`)
	packageValue = lazy.Regexp(`^"([\^~<>=]*\d+\.[\w.+-]*|\*|latest|(file|link|workspace):[^"@]*)"$`)
	packageName  = lazy.Regexp(`^"(@[\w.-]+/)?[\w.-]+"$`)
	address      = lazy.Regexp(`^(["']?[a-z+]+://)(?:[^/?#]*@)?([\w.-]+(?::\d+)?)(?:[/?#][^@]*?)?(["']?)$`)
	longWord     = lazy.Regexp(`[A-Za-z0-9]{20,}`)

	// wideLine is in UTF-16, where no name can be recognised.
	wideLine = lazy.Regexp(`(?m)^.*\x00.*$`)
	variable = lazy.Regexp(`(?m)^[ \t]*(?:export )?([\w-]+)[ \t]*[:=]`)
	// quotedLine is how a YAML reader quotes the lines around an error, which it may cut short.
	quotedLine = lazy.Regexp(`(?m)^(.*?\b\d+ \| )(.*)$`)
)

func isSecretKey(key string) bool { return secrets.MayBeName(strings.Trim(key, " \t:\"'")) }

// MaskLine hides what may be a credential in a line of a configuration file. It needs no other line, so the file may be broken.
func MaskLine(line string, inManifest bool) string {
	start, value, end := splitLine(line)
	return maskTokens(start+shownOf(start, value, inManifest)) + end
}

func splitLine(line string) (start, value, end string) {
	parts := yamlLine().FindStringSubmatch(line)
	if parts == nil {
		return "", line, ""
	}
	return parts[1] + parts[2] + parts[3], parts[4], parts[5]
}

func shownOf(start, value string, inManifest bool) string {
	key := strings.Trim(start, " \t#-:")
	isNumber := strings.ContainsAny(value, "0123456789")
	switch {
	case literalValue().MatchString(value) && (!isNumber || key != "" && !isSecretKey(key)):
	case inManifest && (packageValue().MatchString(value) || key == "" && packageName().MatchString(value)):
	case isSecretKey(key):
		return secrets.Hidden
	case address().MatchString(value) && !strings.Contains(value, "file://"):
		return address().ReplaceAllString(value, "$1$2/"+secrets.Hidden+"$3")
	case !plainKey().MatchString(key) || !plainValue().MatchString(value) || secondPair().MatchString(value):
		return secrets.Hidden
	}
	return value
}

func maskTokens(text string) string {
	text = secrets.ReplaceInConfig(text, secrets.Hide)
	return longWord().ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			return secrets.Hidden
		}
		return word
	})
}

// WithoutSecrets overwrites the letters and digits of what is plainly a credential. Types, lines and columns stay.
func WithoutSecrets(text string) string {
	return wideLine().ReplaceAllStringFunc(secrets.ReplaceInConfig(text, overwritten), overwritten)
}

func overwritten(secret string) string {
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
}

// SecretNames gives the variables that plainly hold credentials, in a credentials file or a list of NAME=value lines.
func SecretNames(text string) (names []string) {
	for _, match := range variable().FindAllStringSubmatch(text, -1) {
		if secrets.IsName(match[1]) && match[1] != "PWD" {
			names = append(names, match[1])
		}
	}
	return names
}

// The shortest values that Scrub looks for. Shorter ones would match ordinary words.
const shortestSecret, shortestValue = 4, 6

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
				if IsCredentials(name) || isSecretKey(start) {
					value, shortest = envLine().ReplaceAllString(value, ""), shortestSecret
				} else if shownOf(start, value, strings.HasSuffix(name, ".json")) == value {
					continue
				}
				if value = strings.Trim(value, `"'`); len(value) >= shortest {
					values = append(values, value)
				}
			}
		}
	}
	output = quotedLine().ReplaceAllStringFunc(output, func(line string) string {
		parts := quotedLine().FindStringSubmatch(line)
		return parts[1] + MaskLine(parts[2], false)
	})
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, value := range values {
		output = strings.ReplaceAll(output, value, secrets.Hidden)
	}
	return maskTokens(output)
}

// MaskName hides the password of a plugin's name that is a URL.
func MaskName(name string) string {
	if !strings.Contains(name, "://") {
		return name
	}
	return secrets.ReplaceInConfig(name, secrets.Hide)
}
