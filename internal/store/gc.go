package store

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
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
	if err := errors.Join(s.prepare(), os.WriteFile(s.path(sweptFile), nil, 0o600)); err != nil {
		return swept, err
	}
	if err := s.sweep(tempDir, day, nil, &swept); err != nil || keep == 0 {
		return swept, err
	}
	if err := s.sweep(SessionsDir, keep, nil, &swept); err != nil {
		return swept, err
	}
	named, err := s.keysInSessions()
	if err != nil {
		return swept, err
	}
	err = errors.Join(s.sweep(textsDir, keep, named, &swept), s.sweep(shownDir, keep, named, &swept))
	return swept, err
}

// CollectDaily runs Collect if a day has passed since it last ran, or since the store was made.
func (s Store) CollectDaily(keep time.Duration) {
	last, err := os.Stat(s.path(sweptFile))
	if err != nil {
		last, err = os.Stat(s.path(formatFile))
	}
	if err == nil && time.Since(last.ModTime()) > day {
		_, _ = s.Collect(keep) // `thresh gc` reports what goes wrong
	}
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

func (s Store) sweep(dir string, age time.Duration, spare map[string]bool, swept *Swept) error {
	files, err := os.ReadDir(s.path(dir))
	if err != nil {
		return err
	}
	lock := flock.New(s.path(lockFile))
	defer lock.Close()
	for _, file := range files {
		path := s.path(dir, file.Name())
		if _, old := older(path, age); !old || spare[keyOfFile(file.Name())] {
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
