package secrets

import (
	"math/bits"
	"slices"
	"strings"
)

// kind is what a name says of its value. The later ones leave less doubt.
type kind int

const (
	noSecret kind = iota
	// anyKey may also be a map's or a keyboard's.
	anyKey
	// access may also be a mode, as in `auth: basic`.
	access
	// token may also be a parser's.
	token
	secretKey
	cookie
	password
)

// endings are the last words of secrets' names. Those that are whole do not count inside another word, such as bypass.
var endings = []struct {
	word  string
	kind  kind
	whole bool
}{
	{"key", anyKey, false}, {"token", token, false}, {"secret", secretKey, false}, {"cookie", cookie, false},
	{"password", password, false}, {"passwd", password, false}, {"passphrase", password, false}, {"passcode", password, false},
	{"requirepass", password, false}, {"storepass", password, false}, {"pass", password, true}, {"pwd", password, true},
	{"authorization", token, false}, {"bearer", token, true}, {"auth", access, true}, {"credential", access, false}, {"credentials", access, false},
	{"sk", anyKey, true},
}

// endingsByTail has a bit for each ending with that tail, since every word of a log is looked up.
var endingsByTail = func() (table [32 * 32]uint32) {
	for i, ending := range endings {
		table[tailOf(ending.word)] |= 1 << i
	}
	return table
}()

// tailOf numbers a word's last two letters, in either case.
func tailOf(word string) int { return int(word[len(word)-2]%32)*32 + int(word[len(word)-1]%32) }

// Lists for isOneOf.
const (
	secretQualifiers = " api access secret private app auth license licence master signing sign encryption encrypt aes account" +
		" subscription client service role admin shared jwt consumer deploy mch "
	harmlessQualifiers = " public pub publishable site cache primary foreign sort partition idempotency object host gpg" +
		" page next continuation cursor sync cancel cancellation resume "
	// variants may follow a secret's name.
	variants = " prod production dev development test staging local old new base data value string str b64 base64 "
)

// lastWord splits a name in snake, kebab or camel case.
func lastWord(name string) (before, word string) {
	end := skipBack(name, len(name), joiner)
	start := skipBack(name, end, lower|digit)
	if start == end || !has(name[start:end], lower) {
		start = skipBack(name, end, upper|digit)
	} else if is(name, start-1, upper) {
		start--
	}
	return name[:start], name[start:end]
}

// kindOf judges a name. Lead is the text before it, which tells "API key" from "key".
func kindOf(lead, name string) kind {
	name = name[:skipBack(name, len(name), digit|joiner)]
	if len(name) < 2 {
		return noSecret
	}
	for rest := endingsByTail[tailOf(name)]; rest != 0; rest &= rest - 1 {
		ending := &endings[bits.TrailingZeros32(rest)]
		if !hasSuffixFold(name, ending.word) {
			continue
		}
		if _, word := lastWord(name); ending.whole && len(word) != len(ending.word) {
			return noSecret
		}
		before := name[:len(name)-len(ending.word)]
		if before == "" && is(lead, len(lead)-1, blank|dot) {
			before = lead[skipBack(lead, len(lead)-1, letter) : len(lead)-1]
		}
		_, qualifier := lastWord(before)
		switch {
		case ending.kind <= token && isOneOf(qualifier, harmlessQualifiers):
			return noSecret
		case ending.word == "key" && isOneOf(qualifier, secretQualifiers), ending.word == "token" && isVariable(name):
			return secretKey
		}
		return ending.kind
	}
	return noSecret
}

// kindOfAssigned is kindOf for a name that is given a value, which may be one of several: API_KEY_PROD.
func kindOfAssigned(lead, name string) kind {
	if found := kindOf(lead, name); found != noSecret || len(name) < len("keydev") {
		return found
	}
	if before, word := lastWord(name); before != "" && kindOf(lead, before) != noSecret && isOneOf(word, variants) {
		return kindOf(lead, before)
	}
	return noSecret
}

// isVariable says that a name is written as the environment's are.
func isVariable(name string) bool {
	return isAll(name, upper|digit|joiner) && is(name, 0, upper|joiner) && !strings.Contains(name, "-")
}

// IsName says that a setting or a variable of this name plainly holds a secret.
func IsName(name string) bool {
	return kindOfAssigned("", name) >= token || endsInOneOf(name, "token", "_key")
}

// MayBeName says that one of this name may hold a secret, whatever stands before its last letters.
func MayBeName(name string) bool {
	return namesSecret(name) || endsInOneOf(name, "key", "token", "pwd", "pass", "pin", "auth", "credential", "credentials")
}

func endsInOneOf(name string, words ...string) bool {
	name = name[:skipBack(name, len(name), digit|joiner)]
	return slices.ContainsFunc(words, func(word string) bool { return hasSuffixFold(name, word) })
}

// namesSecret is MayBeName for code, where bypass and cacheKey hold none.
func namesSecret(name string) bool {
	_, word := lastWord(name)
	name = strings.ToLower(name)
	return kindOfAssigned("", name) != noSecret || isOneOf(word, " pin pass pwd auth ") || strings.Contains(name, "secret") || strings.Contains(name, "passw")
}

var chineseNames = []struct {
	word string
	kind kind
}{{"密码", password}, {"口令", password}, {"密碼", password}, {"密钥", token}, {"秘钥", token}, {"私钥", token}, {"令牌", token}, {"授权码", secretKey}}

func (f *finder) chineseName(at int) {
	for i := range chineseNames {
		if name := &chineseNames[i]; name.word[0] == f.text[at] && strings.HasPrefix(f.text[at:], name.word) {
			f.assigned(name.kind, at, at+len(name.word))
		}
	}
}

// named takes the value that follows a secret's name.
func (f *finder) named(start, end int) {
	lead, name := f.text[:start], f.text[start:end]
	found := noSecret
	switch next := byteAt(f.text, end); {
	case next == '=' && (byteAt(lead, start-1) == '&' || byteAt(lead, start-1) == '?') && (name == "sig" || hasSuffixFold(name, "signature")):
		found = token
	case next == ':' && name == "PASS" && !f.inConfig:
		// A test's result.
	case next == '=' || next == ':' || next == '"' || next == '\\' || next == ' ' && byteAt(f.text, end+1) == '=':
		found = kindOfAssigned(lead, name)
	default:
		found = kindOf(lead, name)
	}
	if found == noSecret && f.inConfig && endsInOneOf(name, "key", "token", "auth") {
		found = anyKey
	}
	if found != noSecret {
		f.assigned(found, start, end)
	}
}
