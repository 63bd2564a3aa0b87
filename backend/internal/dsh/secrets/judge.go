package secrets

import (
	"slices"
	"strings"
)

// Lists for isOneOf.
const (
	// keywords follow a secret's name in code, in schemas and in prose about it.
	keywords = " true false null nil none undefined yes no on off string str text bytes bool boolean number int any unknown object" +
		" required optional empty unset missing invalid incorrect wrong hidden masked write read inherit include omit await new" +
		" password passwd secret token varchar uint8array uint32 uint64 int32 int64 base64 sha256 sha512 sha-256 aes256 aes-256 bcrypt" +
		" argon2 argon2id pbkdf2 oauth2 utf-8 ed25519 "
	placeholderWords = " your yours here example placeholder redacted todo tbd dummy replace insert "
)

// isPlaceholder recognises a reference to a value, and what stands in for one.
func isPlaceholder(value string) bool {
	switch rest := value[min(1, len(value)):]; byteAt(value, 0) {
	case '$':
		// A password may start with one too.
		name := strings.TrimPrefix(rest, "env:")
		if isVariable(name) || isAll(name, letter|joiner|dot) || len(name) == 1 {
			return true
		}
	case '%':
		if len(rest) == 1 || strings.HasPrefix(rest, "s:") || strings.HasSuffix(rest, "%") || strings.HasPrefix(rest, "(") {
			return true
		}
	case '<', '{', '[':
		if isAll(strings.Trim(value, "<>{}[]"), letter|joiner|dot|blank) || strings.ContainsAny(value[len(value)-1:], ">}]") || value[0] == '{' && is(rest, 0, lower) {
			return true
		}
	}
	if strings.Trim(value, "xX*.-_#?") == "" || !has(value, alphanumeric) {
		return true
	}
	for _, mark := range []string{"${", "$(", "{{", "#{", "***", "...", "…", "•", "xxxxx", "XXXXX"} {
		if strings.Contains(value, mark) {
			return true
		}
	}
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_ ", r) })
	return !isRandom(value) && !has(value, digit) &&
		(slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, placeholderWords) }) || skipOne(value, 0, "your", "Your", "YOUR") > 0)
}

// isExpression recognises a call, an index, a member and a generic type.
func isExpression(value string, where setting) bool {
	if where != asLiteral && strings.HasPrefix(value, "(") {
		return true
	}
	value = strings.TrimLeft(value, "!&*")
	end := skip(value, 0, inWord|dot)
	for end > 0 {
		next := skipOne(value, end, "?.", "!.", "::", ">", "$")
		if next == end {
			break
		}
		end = skip(value, next, inWord|dot)
	}
	if end == 0 || is(value, 0, digit) {
		return false
	}
	if end < len(value) && strings.IndexByte("([<{", value[end]) >= 0 {
		last := strings.TrimRight(value, ",;.")
		return where != asLiteral && (!has(value[end:], digit) || strings.HasSuffix(value, ",")) || strings.ContainsAny(last[len(last)-1:], "([)]>{}")
	}
	path := strings.TrimRight(value[:end], ".")
	dots := strings.IndexAny(path, ".:>")
	switch {
	case dots < 0 || isRandom(path) && has(path, digit):
		return false
	case where == asLiteral:
		return isOneOf(strings.TrimRight(path[:dots], "?!-"), " process os env self this config settings import secrets var ")
	}
	return !strings.ContainsAny(path, "0123456789") || namesSecret(path)
}

// isVersion is for a package that has a secret's name.
func isVersion(value string) bool {
	numbers, _, _ := strings.Cut(strings.TrimLeft(value, "^~>="), "-")
	return isAll(numbers, digit|dot) && strings.Count(numbers, ".") == 2 && len(numbers) < 10
}

// isAlgorithm recognises the name of a cipher, a hash or a protocol, such as AES-256-GCM.
func isAlgorithm(value string) bool {
	family := skip(value, 0, letter)
	return isOneOf(value[:family], " aes rsa sm sha hmac ecdsa chacha pbkdf argon oauth tls tlsv ") && is(value, family, digit|joiner) &&
		len(value) <= 24 && isAll(value, inWord|dot) && longestRun(value, digit) <= 4 && longestRun(value, alphanumeric) <= 8
}

// isMailCode recognises the small letters that mail providers hand out as an app's password. An English word has more vowels.
func (c candidate) isMailCode() bool {
	vowels := 0
	for _, vowel := range "aeiou" {
		vowels += strings.Count(c.value, string(vowel))
	}
	isInChinese := !is(c.name, 0, inWord)
	return c.kind >= secretKey && len(c.value) == 16 && isAll(c.value, lower) && (isInChinese || vowels <= 4)
}

func isPath(value string) bool {
	if skipOne(value, 0, "./", "../", "~/", `.\`, "http://", "https://", "file:") > 0 || is(value, 0, letter) && skipOne(value, 1, `:\`, ":/") > 1 {
		return true
	}
	if extension := strings.LastIndexByte(value, '.'); extension > 0 && isOneOf(value[extension+1:], " pem key json txt yml yaml p12 pfx ts js go py md ") {
		return true
	}
	// Base64 may start with a slash too.
	return byteAt(value, 0) == '/' && (!isRandom(value) || strings.Count(value, "/")*12 > len(value) || strings.ContainsAny(value, ".-"))
}

// namesOne says that a value is itself a name: of a variable, a field or a header.
func (c candidate) namesOne() bool {
	if c.value == c.name || isVariable(c.value) && strings.Contains(c.value, "_") && !isRandom(c.value) {
		return true
	}
	// One digit at the end numbers a variable.
	name := c.value
	if is(name, len(name)-1, digit) {
		name = name[:len(name)-1]
	}
	if !isAll(name, letter|joiner|blank) || isRandom(name) && !namesSecret(name) {
		return false
	}
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	own, other := strings.ToLower(plain.Replace(c.name)), strings.ToLower(plain.Replace(name))
	before, _ := lastWord(name)
	return hasSuffixFold(own, other) && namesSecret(name) || before != "" && strings.Contains(other, own) || c.setting != asLiteral && namesSecret(name)
}

func (c candidate) isSecret() bool {
	value := c.value
	switch {
	case len(value) < 4, isOneOf(value, keywords), isPlaceholder(value), isPath(value), isVersion(value), c.namesOne():
		return false
	case strings.IndexByte(" ,;)]}", value[0]) >= 0, value[0] == '+' && strings.HasSuffix(value, "+"), strings.HasPrefix(value, "--"):
		// The quote ended a string, and this is the code up to the next.
		return false
	case c.setting != asLiteral && isAlgorithm(value):
		return false
	case c.kind == cookie:
		return c.setting != inProse && strings.Contains(value, "=") && longestRun(value, inWord) >= 12 && has(value, digit)
	case strings.ContainsFunc(value, func(r rune) bool { return r > '~' }):
		return c.kind == password && c.setting == asLiteral && longestRun(value, alphanumeric) >= 6
	case strings.Contains(value, " "):
		// A sentence is a label or an error.
		return c.kind == password && c.setting == asLiteral && (isVariable(c.name) || !is(value, 0, upper) && !namesSecret(value))
	}
	isMixed := has(value, letter) && has(value, digit)
	isGenerated := len(value) >= 16 && isAll(value, inWord|sign|dot) && isRandom(value) && (c.takesIDs || !isID(value))
	switch {
	case c.kind == password && c.setting == asLiteral, c.isMailCode():
		return true
	case c.kind == password:
		isMarked := has(value, letter) && strings.ContainsAny(strings.Trim(value, "!*&"), "!@#$%^&*+")
		return len(value) >= 6 && (has(value, digit) && (c.setting == inCode || !strings.ContainsAny(value, "-/:=")) || isMarked) || isGenerated && has(value, digit)
	case c.kind == anyKey, c.setting == inProse:
		return isGenerated && (has(value, digit) || c.kind >= token && len(value) >= 20) || c.kind >= token && c.takesIDs && isMixed && longestRun(value, alphanumeric) >= 16
	case c.kind == secretKey && c.setting == asLiteral:
		return len(value) >= 8 || isMixed && len(value) >= 6
	case c.setting == inCode && isAll(value, alphanumeric) && !isRandom(value) && !is(value, len(value)-1, digit) && len(value) < 24:
		// A name such as oauth2Client.
		return false
	}
	return len(value) >= 8 && isMixed && (c.takesIDs || !isID(value)) || isGenerated || c.setting == asLiteral && longestRun(value, lower) >= 24
}
