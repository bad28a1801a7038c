package store

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func newStore(t *testing.T) Store { return Store{Dir: filepath.Join(t.TempDir(), "state")} }

func put(t *testing.T, s Store, text string) string {
	t.Helper()
	key, err := s.Put(text)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func wantText(t *testing.T, s Store, key, want string) {
	t.Helper()
	if got, err := s.Get(key); err != nil || got != want {
		t.Errorf("Get(%s) = %q, %v; want %q", key, got, err, want)
	}
}

func TestTextsComeBackByteForByte(t *testing.T) {
	s := newStore(t)
	for _, text := range []string{"", "caf\xe9\r\nend", "库存不足\n", strings.Repeat("x", 1<<20)} {
		key := put(t, s, text)
		if !IsKey(key) || len(key) != KeyLength || put(t, s, text) != key {
			t.Errorf("key %q is malformed or not stable", key)
		}
		wantText(t, s, key, text)
	}
}

// The keys of format 1 must stay what they are, since old markers name them.
func TestKeysOfFormat1(t *testing.T) {
	if key := put(t, newStore(t), "hello\n"); key != "kp517917096" {
		t.Errorf("key = %s", key)
	}
}

// collidingTexts finds two texts with one key, by the birthday bound.
func collidingTexts() (a, b string) {
	seen := map[string]int{}
	for i := 0; ; i++ {
		sum := sha256.Sum256([]byte(strconv.Itoa(i)))
		if sum[0]%26 != 0 {
			continue // a 26th of the memory, for five times the hashing
		}
		key := fullKey(sum[:8])
		if earlier, ok := seen[key]; ok {
			return strconv.Itoa(earlier), strconv.Itoa(i)
		}
		seen[key] = i
	}
}

func TestACollisionGivesEachTextItsOwnKey(t *testing.T) {
	s := newStore(t)
	a, b := collidingTexts()
	keyA, keyB := put(t, s, a), put(t, s, b)
	if len(keyB) <= len(keyA) || !strings.HasPrefix(keyB, keyA) {
		t.Fatalf("keys %s and %s: want the second to be the first, lengthened", keyA, keyB)
	}
	wantText(t, s, keyA, a)
	wantText(t, s, keyB, b)
	if put(t, s, b) != keyB || put(t, s, a) != keyA {
		t.Error("the keys changed when the texts were stored again")
	}
}

func TestDamageIsAnErrorAndStoringAgainWorks(t *testing.T) {
	s := newStore(t)
	key := put(t, s, "right text")
	if err := os.WriteFile(s.path(textsDir, key), []byte("wrong text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := s.Get(key); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("Get = %q, %v; want an error that names the damage", text, err)
	}
	wantText(t, s, put(t, s, "right text"), "right text")
}

func TestBadKeys(t *testing.T) {
	s := newStore(t)
	put(t, s, "text")
	if _, err := s.Get("aa000000000"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an unknown key gave %v", err)
	}
	for _, key := range []string{"", "short", "aaaa/../../format", "../mask.key", "AA000000000"} {
		if _, err := s.Get(key); err == nil || !strings.Contains(err.Error(), "not a key") || s.Has(key) {
			t.Errorf("Get(%q) gave %v", key, err)
		}
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	if err := os.WriteFile(s.path(formatFile), []byte("2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, putErr := s.Put("text")
	_, gcErr := s.Collect(day)
	s.MaskKey()
	for _, err := range []error{putErr, gcErr, s.Append("ledger/x", []byte("{}"))} {
		if err == nil || !strings.Contains(err.Error(), "upgrade thresh") {
			t.Errorf("got %v, want advice to upgrade", err)
		}
	}
	if files, _ := os.ReadDir(s.Dir); len(files) != 1 {
		t.Errorf("the folder now holds %v", files)
	}
}

func TestALogsFolderIsMadeAgain(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	const name = LedgerDir + "/log"
	for _, record := range []string{"lost", "kept"} {
		if err := errors.Join(os.RemoveAll(s.path(LedgerDir)), s.Append(name, []byte(record))); err != nil {
			t.Fatal(err)
		}
	}
	if got := string(s.ReadLog(name, 0)); got != "\nkept" {
		t.Errorf("the log holds %q", got)
	}
}

func TestStateIsForItsOwner(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	s := newStore(t)
	key := put(t, s, "text")
	s.MaskKey()
	if err := errors.Join(s.PutShown(key, "0a", "t"), s.Append("ledger/x", []byte("{}"))); err != nil {
		t.Fatal(err)
	}
	_ = filepath.Walk(s.Dir, func(path string, info fs.FileInfo, _ error) error {
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestFirstWritersAgree(t *testing.T) {
	s := newStore(t)
	keys, maskKeys := make([]string, 16), make([]string, 16)
	var writers sync.WaitGroup
	for i := range keys {
		writers.Go(func() {
			maskKeys[i] = string(s.MaskKey())
			keys[i], _ = s.Put("same")
		})
	}
	writers.Wait()
	for i := range keys {
		if wantText(t, s, keys[i], "same"); maskKeys[i] != maskKeys[0] {
			t.Error("two writers made different mask keys")
		}
	}
}

func TestCollectKeepsWhatIsInUse(t *testing.T) {
	s := newStore(t)
	unused, named, renewed, fresh := put(t, s, "unused"), put(t, s, "named"), put(t, s, "renewed"), put(t, s, "fresh")
	for _, key := range []string{unused, named, renewed} {
		if err := os.Chtimes(s.path(textsDir, key), time.Time{}, time.Now().Add(-40*day)); err != nil {
			t.Fatal(err)
		}
	}
	put(t, s, "renewed")
	if err := s.Append("sessions/a.log", []byte(`{"result":{"key":"`+named+`"}}`)); err != nil {
		t.Fatal(err)
	}
	if swept, err := s.Collect(0); err != nil || swept.Files != 0 {
		t.Errorf("Collect(0) = %v, %v; want nothing removed", swept, err)
	}
	if swept, err := s.Collect(30 * day); err != nil || swept != (Swept{1, 6}) || s.Has(unused) {
		t.Errorf("Collect = %v, %v; want only the unused text removed", swept, err)
	}
	wantText(t, s, named, "named")
	wantText(t, s, renewed, "renewed")
	wantText(t, s, fresh, "fresh")
}

func backdate(t *testing.T, s Store, name string, age time.Duration) {
	t.Helper()
	if err := os.Chtimes(s.path(name), time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
}

func TestFactsLiveAsLongAsTheirLog(t *testing.T) {
	s := newStore(t)
	for name, age := range map[string]time.Duration{
		"sessions/live.log": day, "sessions/live.facts": 40 * day,
		"sessions/idle.log": 40 * day, "sessions/idle.facts": 40 * day,
	} {
		if err := s.Append(name, []byte("{}")); err != nil {
			t.Fatal(err)
		}
		backdate(t, s, name, age)
	}
	if swept, err := s.Collect(30 * day); err != nil || swept.Files != 2 || s.LogSize("sessions/live.facts") == 0 {
		t.Errorf("Collect = %v, %v; want only the idle conversation removed", swept, err)
	}
}

func TestACollectionIsClaimedOnceADay(t *testing.T) {
	s := newStore(t)
	put(t, s, "text")
	if s.ClaimCollection() {
		t.Error("a new store is due for a collection")
	}
	backdate(t, s, formatFile, 2*day)
	if first, second := s.ClaimCollection(), s.ClaimCollection(); !first || second {
		t.Errorf("the first claim gave %v, and the second %v", first, second)
	}
}
