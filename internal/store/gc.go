package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	day       = 24 * time.Hour
	sweptFile = "gc.done"
)

// Swept is what a collection removed.
type Swept struct {
	Files int
	Bytes int64
}

// Collect removes the conversations and texts that nothing has used for keep, and temporary
// files that a crash left. A text lives as long as any conversation that names it.
// With a keep of 0 only temporary files go. The ledger always stays.
func (s Store) Collect(keep time.Duration) (Swept, error) {
	var swept Swept
	if err := s.checkFormat(); errors.Is(err, fs.ErrNotExist) {
		return swept, nil
	} else if err != nil {
		return swept, err
	}
	if err := s.prepare(); err != nil {
		return swept, err
	}
	err := s.sweep(tempDir, day, nil, &swept)
	if err == nil && keep > 0 {
		err = s.sweepUnused(keep, &swept)
	}
	return swept, errors.Join(err, s.stampCollection(time.Now()))
}

// ClaimCollection reports whether a day has passed since the last collection, or since the store was made.
// If so, it keeps saying no for an hour, which gives the caller time to collect and retries a collection that died.
func (s Store) ClaimCollection() bool {
	last, err := os.Stat(s.path(sweptFile))
	if err != nil {
		last, err = os.Stat(s.path(formatFile))
	}
	if err != nil || time.Since(last.ModTime()) <= day || s.checkFormat() != nil {
		return false
	}
	return s.stampCollection(time.Now().Add(time.Hour-day)) == nil
}

func (s Store) stampCollection(at time.Time) error {
	if err := os.WriteFile(s.path(sweptFile), nil, 0o600); err != nil {
		return err
	}
	return os.Chtimes(s.path(sweptFile), at, at)
}

func (s Store) sweepUnused(keep time.Duration, swept *Swept) error {
	// A conversation's facts are seldom written, so they live as long as its log does.
	goesOn := func(name string) bool {
		stem, isFacts := strings.CutSuffix(name, FactsSuffix)
		log := path.Join(SessionsDir, stem+LogSuffix)
		_, idle := older(s.path(log), keep)
		return isFacts && s.LogSize(log) > 0 && !idle
	}
	if err := s.sweep(SessionsDir, keep, goesOn, swept); err != nil {
		return err
	}
	keys, err := s.keysInSessions()
	if err != nil {
		return err
	}
	isNamed := func(name string) bool { return keys[keyOfFile(name)] }
	return errors.Join(s.sweep(textsDir, keep, isNamed, swept), s.sweep(shownDir, keep, isNamed, swept))
}

func (s Store) keysInSessions() (map[string]bool, error) {
	logs, err := os.ReadDir(s.path(SessionsDir))
	if err != nil {
		return nil, err
	}
	keys, field := map[string]bool{}, regexp.MustCompile(`"key":"([0-9a-z]+)"`)
	for _, log := range logs {
		data, err := os.ReadFile(s.path(SessionsDir, log.Name()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, found := range field.FindAllSubmatch(data, -1) {
			keys[string(found[1])] = true
		}
	}
	return keys, nil
}

// sweep removes the files in dir that are older than age, but for those that spare, if it is given, picks by name.
func (s Store) sweep(dir string, age time.Duration, spare func(name string) bool, swept *Swept) error {
	files, err := os.ReadDir(s.path(dir))
	if err != nil {
		return err
	}
	lock := flock.New(s.path(lockFile))
	defer lock.Close()
	for _, file := range files {
		path := s.path(dir, file.Name())
		if _, old := older(path, age); !old || (spare != nil && spare(file.Name())) {
			continue
		}
		if err := lock.Lock(); err != nil {
			return err
		}
		// A writer may have renewed it meanwhile.
		if size, old := older(path, age); old && os.Remove(path) == nil {
			swept.Files++
			swept.Bytes += size
		}
		if err := lock.Unlock(); err != nil {
			return err
		}
	}
	return nil
}

func older(path string, age time.Duration) (size int64, old bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, false
	}
	return info.Size(), time.Since(info.ModTime()) > age
}
