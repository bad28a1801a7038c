// Package proc runs a child as if nothing stood between it and the caller, except that its output is read.
package proc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/term"
)

// Status is how a child ended.
type Status struct {
	Code   int            // as a shell reports it: 128 plus the signal's number after a death by signal
	Signal syscall.Signal // or 0
}

// These are the statuses that shells give.
const (
	cannotRun  = 126
	notFound   = 127
	signalBase = 128
)

func killedBy(s syscall.Signal) Status { return Status{Code: signalBase + int(s), Signal: s} }

// A child is a running program. Its status is set before done is closed.
type child struct {
	process   *os.Process
	done      chan struct{}
	status    Status
	signalled atomic.Bool // a SIGKILL may follow, so output must not wait
}

// Run runs argv on the caller's stdin and gives consume what it prints, both streams in the order written.
// That is one Part for most commands, and more for one that keeps running; the last may be empty.
//
// Run returns when the child ends, whatever it left in the background. The status holds even with an
// error: it is 126 or 127 if the program could not start, and a failure of consume does not disturb the child.
func Run(argv []string, consume func(*Part) error) (Status, error) {
	pipe, sink, err := os.Pipe()
	if err != nil {
		return Status{Code: cannotRun}, err
	}
	defer func() { _ = pipe.Close() }()
	stderr := sink
	if redirected(os.Stderr) {
		stderr = os.Stderr
	}
	signals := catchSignals()
	c, err := start(argv, sink, stderr)
	_ = sink.Close()
	if err != nil {
		return startFailure(argv[0], err)
	}
	var forwarding sync.WaitGroup
	forwarding.Go(func() { c.forward(signals) })
	defer forwarding.Wait()

	out := newOutput(c, pipe)
	for !out.ended {
		part := &Part{output: out}
		if err == nil {
			err = consume(part)
		}
		_, _ = io.Copy(io.Discard, part)
	}
	return c.status, err
}

// Interactive reports whether a person may be at the terminal. A program may then prompt or
// draw at any time, and no name or flag tells which will, so it should be left to HandOver.
func Interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// redirected reports whether f was sent apart from stdout, to a file or to the null device.
// Files get the original bytes.
func redirected(f *os.File) bool {
	info, err := f.Stat()
	if err != nil {
		return false
	}
	if stdout, err := os.Stdout.Stat(); err == nil && os.SameFile(info, stdout) {
		return false
	}
	isNullDevice := info.Mode()&fs.ModeCharDevice != 0 && !term.IsTerminal(int(f.Fd()))
	return info.Mode().IsRegular() || isNullDevice
}

func start(argv []string, stdout, stderr *os.File) (*child, error) {
	c := &child{done: make(chan struct{})}
	err := launch(argv, func(path string, argv []string) (err error) {
		attributes := &os.ProcAttr{Files: []*os.File{os.Stdin, stdout, stderr}, Sys: tiedToParent()}
		c.process, err = os.StartProcess(path, argv, attributes)
		return err
	})
	if err != nil {
		return nil, err
	}
	go c.wait()
	return c, nil
}

// launch finds the program as a shell would, and starts it with begin.
func launch(argv []string, begin func(path string, argv []string) error) error {
	path, err := exec.LookPath(argv[0])
	search, isSet := os.LookupEnv("PATH")
	shellSearchesMore := !isSet || strings.Contains(search, "~/")
	if errors.Is(err, exec.ErrNotFound) && shellSearchesMore && argv[0] != Shell() {
		// A shell has a PATH of its own for when none is set, and bash expands a tilde in it.
		return launch(append([]string{Shell(), "-c", `exec "$@"`, "thresh"}, argv...), begin)
	} else if err != nil && !errors.Is(err, exec.ErrDot) {
		return err
	}
	err = begin(path, argv)
	if errors.Is(err, syscall.ENOEXEC) { // a script with no "#!" line
		return launch(append([]string{Shell(), path}, argv[1:]...), begin)
	}
	return err
}

func startFailure(name string, err error) (Status, error) {
	if errors.Is(err, exec.ErrNotFound) {
		return Status{Code: notFound}, fmt.Errorf("%s: command not found", name)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Status{Code: notFound}, fmt.Errorf("%s: %w", name, err)
	}
	return Status{Code: cannotRun}, fmt.Errorf("%s: %w", name, err)
}

func (c *child) wait() {
	defer close(c.done)
	state, err := c.process.Wait()
	if err != nil {
		c.status.Code = 1
		return
	}
	c.status.Code = state.ExitCode()
	if how, ok := state.Sys().(syscall.WaitStatus); ok && how.Signaled() {
		c.status = killedBy(how.Signal())
	}
}

func (c *child) exited() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Shell returns the program that runs a command line: bash, as agents assume, or else sh.
func Shell() string {
	if _, err := exec.LookPath("bash"); err == nil {
		return "bash"
	}
	return posixShell
}
