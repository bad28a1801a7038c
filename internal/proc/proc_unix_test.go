//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// collect runs argv and returns its parts. Signals and streams are tested on the built binary, in cmd/thresh.
func collect(t *testing.T, argv ...string) (parts []string, status Status, err error) {
	status, err = Run(argv, func(p *Part) error {
		text, err := io.ReadAll(p)
		parts = append(parts, string(text))
		return err
	})
	t.Logf("%q: %.80q, %+v, %v", argv, parts, status, err)
	return parts, status, err
}

func TestStatus(t *testing.T) {
	dir := t.TempDir()
	for name, mode := range map[string]os.FileMode{"plain": 0o600, "script": 0o700} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("exit $1\n"), mode); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		argv  []string
		want  Status
		fails bool
	}{
		{[]string{"sh", "-c", "exit 3"}, Status{Code: 3}, false},
		{[]string{"sh", "-c", "exec >&- 2>&-; sleep 0.1; exit 4"}, Status{Code: 4}, false},
		{[]string{"sh", "-c", "kill -9 $$"}, Status{Code: 137, Signal: syscall.SIGKILL}, false},
		{[]string{dir + "/script", "5"}, Status{Code: 5}, false},
		{[]string{dir + "/plain"}, Status{Code: 126}, true},
		{[]string{dir}, Status{Code: 126}, true},
		{[]string{dir + "/gone"}, Status{Code: 127}, true},
		{[]string{"no-such-program"}, Status{Code: 127}, true},
	} {
		if _, status, err := collect(t, c.argv...); status != c.want || (err != nil) != c.fails {
			t.Errorf("%q: want %+v", c.argv, c.want)
		}
	}
}

func TestSilenceEndsAPartBetweenLines(t *testing.T) {
	for name, c := range map[string]struct {
		first string
		want  []string
	}{
		"after a line": {"a\n", []string{"a\n", "b\n"}},
		"in a line":    {"a", []string{"ab\n"}},
		"in a key":     {"BEGIN PRIVATE KEY\n", []string{"BEGIN PRIVATE KEY\nb\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			parts, _, _ := collect(t, "sh", "-c", `printf %s "$0"; sleep 1.8; echo b`, c.first)
			if !slices.Equal(parts, c.want) {
				t.Errorf("want %q", c.want)
			}
		})
	}
}

func TestSlowConsumerLosesNothingToTheGrace(t *testing.T) {
	size := 0
	_, err := Run([]string{"sh", "-c", "sleep 2 & head -c 8000 /dev/zero"}, func(p *Part) error {
		for buf := make([]byte, 1000); ; time.Sleep(grace / 2) {
			n, err := p.Read(buf)
			if size += n; errors.Is(err, io.EOF) {
				return nil
			}
		}
	})
	if err != nil || size != 8000 {
		t.Errorf("got %d bytes, %v", size, err)
	}
}

func TestFailingConsumerLeavesTheChildAlone(t *testing.T) {
	status, err := Run([]string{"sh", "-c", "head -c 1000000 /dev/zero && exit 7"}, func(*Part) error {
		return io.ErrShortWrite
	})
	if status.Code != 7 || !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %+v, %v", status, err)
	}
}
