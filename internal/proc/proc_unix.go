//go:build unix

package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const posixShell = "/bin/sh"

// HandOver replaces this process with argv. It returns only if the program could not start.
func HandOver(argv []string) (Status, error) {
	return startFailure(argv[0], launch(argv, func(path string, argv []string) error {
		return syscall.Exec(path, argv, os.Environ())
	}))
}

// Raise kills this process with the signal that killed the child, if one did.
// A calling shell stops its loop for a child that died of SIGINT, but not for one that exited with 130.
func (s Status) Raise() {
	if s.Signal != 0 {
		// Go's runtime would ignore some signals and dump its stacks on others. A new program has the default actions.
		script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", s.Signal, s.Code)
		_ = syscall.Exec(posixShell, []string{"sh", "-c", script}, nil)
	}
}

// readWithin waits up to wait for bytes. It fails at the pipe's end, and when nobody reads our stdout any more.
func readWithin(pipe *os.File, p []byte, wait time.Duration) (int, error) {
	const broken = unix.POLLERR | unix.POLLHUP
	fds := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLIN}, {Fd: int32(syscall.Stdout)}}
	_, err := unix.Poll(fds, int(wait.Milliseconds()))
	switch {
	case errors.Is(err, unix.EINTR):
		return readWithin(pipe, p, wait)
	case err != nil:
		return 0, err
	case fds[1].Revents&broken != 0:
		return 0, syscall.EPIPE
	case fds[0].Revents == 0:
		return 0, nil
	}
	return pipe.Read(p)
}

// keepOpen leaves a reader on pipe for as long as it has writers, which SIGPIPE would otherwise kill.
// The reader must not hold our stdout, or the caller would wait for it.
func keepOpen(pipe *os.File) {
	drain := exec.Command(posixShell, "-c", "command -p cat")
	drain.Stdin, drain.Dir, drain.SysProcAttr = pipe, "/", &syscall.SysProcAttr{Setsid: true}
	_ = drain.Start()
}
