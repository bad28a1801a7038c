package mask

import (
	"slices"
	"strings"
)

// sampleValue reports whether a value with a credential's shape is filler, or
// is printed in a provider's manual or an RFC.
func sampleValue(value string) bool {
	value = value[:min(len(value), 4*sample)]
	return containsAny(value,
		"EXAMPLE", "example", "xxxxxx", "XXXXXX", "0000000000", "REDACTED",
		"eyJzdWIiOiIxMjM0NTY3ODkw",     // jwt.io
		"4eC39HqLyjWD", "BQokikJOvBiI", // Stripe
		"16C7e42F292c",                 // GitHub
		"Eby8vdM02xNO", "C2y6yDjf5/R+", // Azure's emulators
		"QWxhZGRpbjpv", "YWxhZGRpbjpv", "dXNlcjpwYXNz", "dXNlcm5hbWU6cGFzc3dvcmQ", // Basic, with Aladdin or user:password
		"mF_9.B5f-4", "2YotnFZFEjr1", "tGzv3JOkF0XG", "czZCaGRSa3F0", // OAuth 2.0
	)
}

// placeholder reports whether value stands in for a secret that is kept elsewhere, or is yet to be filled in.
func placeholder(value string) bool {
	if value == "" || sampleValue(value) || containsAny(value, "${", "{{", "#{", "...", "…", "•", "[masked") ||
		containsAny(value, "$(", "%(", "<%", "***") && !noise(value) {
		return true
	}
	first, last := value[0], value[len(value)-1]
	switch inner := strings.Trim(value, "$%@_:"); {
	case first == '<' && last == '>', first == '{' && last == '}', first == '[' && last == ']', first == '(' && last == ')':
		return true
	case first == '%' && len(value) <= 3, first == '$' && len(value) <= 4, strings.Trim(value, value[:1]) == "":
		return true
	case first == '$' && at(value, 2) == '$', first == '$' && at(value, 3) == '$',
		strings.Count(value, "$") >= 2 && mentions(value[:min(len(value), 8)], "argon2", "pbkdf2", "crypt", "sha", "md5"): // a password's hash
		return true
	case first == '$' || first == last && len(inner) < len(value)-1: // a variable, as shells and template languages write it
		return all(inner, dotted|slash) && (!has(inner, lower) || !random(inner)) || containsAny(value, "->", "env:")
	}
	return !random(value) && (mentions(value, "your", "changeme", "change-me", "change_me", "changethis", "change-this", "change_this",
		"placeholder", "replace", "example", "redacted", "dummy", "insert", "generate", "xxx", "-here", "_here") || stockWord(value))
}

// stockWord reports whether value is a word that manuals and tests use for a password, perhaps with 123 after it.
func stockWord(value string) bool {
	name := strings.TrimRight(value, "0123456789")
	if !strings.HasPrefix("1234567890", value[len(name):]) {
		return false
	}
	for rest := strings.TrimLeft(name, "-_ "); rest != ""; {
		words := [...]string{
			"password", "passwd", "passphrase", "pass", "pwd", "pw", "secret", "token", "key", "api", "username", "user", "admin", "root",
			"postgres", "mysql", "redis", "guest", "testing", "test", "fake", "mock", "sample", "demo", "dev", "local", "default",
			"my", "some", "new", "old", "wrong", "bad", "invalid", "valid", "db", "app", "foo", "bar", "baz", "abc", "changeit",
			"true", "false", "null", "none", "nil", "undefined", "string", "required", "optional", "hidden", "empty", "unset", "value", "todo",
		}
		i := slices.IndexFunc(words[:], func(w string) bool { return hasPrefixFold(rest, w) })
		if i < 0 {
			return false
		}
		rest = strings.TrimLeft(rest[len(words[i]):], "-_ ")
	}
	return true
}

// technical reports whether value names an algorithm, type or digest, whose digits make it look random.
func technical(value string) bool {
	return has(value, digit) && mentions(value, "sha256", "sha384", "sha512", "aes128", "aes256", "ed25519", "x25519", "secp256", "uint8", "base64e", "base64d") ||
		strings.HasPrefix(value, "md5") && len(value) == 35
}

// version reports whether value is a package's version or a range of them, as lock files write it.
func version(value string) bool {
	const longestName = 12
	if hasAnyPrefix(value, "npm:", "workspace:", "catalog:", "link:", "file:") {
		return true
	}
	value = strings.TrimLeft(value, "^~>=<v ")
	major := skip(value, 0, digit)
	if major == 0 || at(value, major) != '.' || !is(at(value, major+1), digit) {
		return false
	}
	end := skip(value, 0, dotted|plus|blank)
	hasPeers := strings.Count(value[:end], ".") >= 2 && strings.IndexByte("(@|<,", at(value, end)) >= 0
	return hasPeers || (end == len(value) && longestPart(value) < longestName)
}

// address reports whether value is an account or contract on Ethereum and its kin. Their private keys are longer.
func address(value string) bool {
	const digits = 40
	return len(value) == len("0x")+digits && strings.HasPrefix(value, "0x") && all(value[len("0x"):], hexDigit)
}

// locates reports whether value says where or when something is: a path, URL, version or date.
func locates(value string) bool {
	if version(value) {
		return true
	}
	if skip(value, 0, digit) == 4 && at(value, 4) == '-' && at(value, 7) == '-' ||
		containsAny(value, "://", `:\`) || strings.HasPrefix(value, "arn:") {
		return true
	}
	if folder, rest, found := strings.Cut(value, "/"); found && strings.Trim(folder, ".~") == "" {
		top, _, _ := strings.Cut(rest, "/")
		return folder != "" || len(top) >= 3 && all(top, lower) || !random(value)
	}
	return all(value, dotted|slash) && !random(value) && (strings.Contains(value, "/") || hasExtension(value))
}

// hasExtension reports whether value ends as the name of a file or host does.
func hasExtension(value string) bool {
	start := skipBack(value, len(value), lower)
	return len(value)-start >= len("go") && at(value, start-1) == '.'
}

// chosenPassword reports whether value, which need not be random, mixes characters as passwords do and names do not.
func chosenPassword(value string) bool {
	if len(value) < 6 || !has(value, letter) || strings.IndexByte("^#.", value[0]) >= 0 && !random(value) {
		return false
	}
	if strings.ContainsAny(value, " |") {
		return random(value) && has(value, digit) && mixedCase(value) && strings.Count(value, " ") <= 1
	}
	return hasOwnDigit(value) || has(value, digit) && random(value) ||
		strings.ContainsAny(value[1:len(value)-1], "!@#$^&*") && !strings.ContainsAny(value, `\[(`) ||
		all(value, base64Std) && random(value) && oddness(value) >= randomOddness+8 && !counted(value)
}

// hasOwnDigit reports whether value has a digit that is not part of a term such as sha256.
func hasOwnDigit(value string) bool {
	for i := skip(value, 0, ^digit); i < len(value); i = skip(value, i, ^digit) {
		i = skip(value, i, digit)
		terms := [...]string{
			"utf8", "utf-8", "utf16", "base32", "base58", "base64", "b64", "md4", "md5", "sha1", "sha256", "sha384", "sha512", "aes128", "aes256",
			"int8", "int16", "int32", "int64", "bytes32", "pkcs8", "pkcs12", "pkcs-12", "x509", "oauth2", "auth0", "argon2", "pbkdf2", "ed25519", "i18n", "k8s", "socks5",
		}
		if !slices.ContainsFunc(terms[:], func(term string) bool { return hasSuffixFold(value[:i], term) }) {
			return true
		}
	}
	return false
}

func uuid(value string) bool {
	return len(value) == 36 && all(value, hexDigit|hyphen) && strings.Count(value, "-") == 4
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// mentions is containsAny for lower-case parts, ignoring the case of text.
func mentions(text string, parts ...string) bool {
	var buffer [2 * sample]byte
	return containsAny(fold(buffer[:], text), parts...)
}

// fold returns as much of text as fits in buffer, in lower case, without allocating.
func fold(buffer []byte, text string) string {
	buffer = buffer[:copy(buffer, text)]
	for i, c := range buffer {
		if is(c, upper) {
			buffer[i] = c | 0x20
		}
	}
	return view(buffer)
}
