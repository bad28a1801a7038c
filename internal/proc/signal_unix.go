//go:build unix

package proc

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	witnessDelay = 20 * time.Millisecond  // quick commands never pay for a witness
	witnessWait  = 100 * time.Millisecond // how far apart we and the witness may feel one signal
	lastWords    = 5 * time.Second        // for printing the output so far
)

func catchSignals() <-chan os.Signal {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
	} {
		if !signal.Ignored(s) { // the child must inherit what nohup has set
			signal.Notify(signals, s)
		}
	}
	return signals
}

// forward passes on the signals that were sent to this process alone.
//
// The child shares our process group, so that the terminal and a SIGKILL for the group reach it.
// A signal for the group must then not be forwarded, since many programs take a second one as
// "skip the clean-up". Go does not tell whom a signal was for; a witness in the group does, by dying.
func (c *child) forward(signals <-chan os.Signal) {
	var witness <-chan struct{}
	var witnessed time.Time
	summon := time.After(witnessDelay)
	for {
		select {
		case <-c.done:
			go c.stayMortal(signals)
			if witness != nil {
				<-witness // else it would stay a zombie in a container with no init
			}
			return
		case <-summon:
			witness = startWitness(c.done)
		case <-witness:
			witness, witnessed = nil, time.Now()
		case s := <-signals:
			c.signalled.Store(true)
			if witness != nil {
				select {
				case <-witness:
					witness, witnessed = nil, time.Now()
				case <-time.After(witnessWait):
				}
			}
			group, _ := syscall.Getpgid(c.process.Pid)
			if group != syscall.Getpgrp() || time.Since(witnessed) > witnessWait {
				_ = c.process.Signal(s)
			}
			if witness == nil {
				summon = time.After(witnessDelay)
			}
		}
	}
}

// stayMortal lets a signal end this process even while it waits for a reader that has stalled.
func (c *child) stayMortal(signals <-chan os.Signal) {
	status := c.status
	if status.Signal == 0 || !c.signalled.Load() {
		status = killedBy((<-signals).(syscall.Signal))
	}
	time.Sleep(lastWords)
	status.Raise()
}

// startWitness starts an idle process that lasts until stop or a signal, and returns a channel closed at its end.
func startWitness(stop <-chan struct{}) <-chan struct{} {
	witness := exec.Command(posixShell, "-c", "trap exit QUIT; read line") // the trap spares a core dump
	witness.Env = []string{}
	stdin, err := witness.StdinPipe()
	if err != nil || witness.Start() != nil {
		return nil
	}
	gone := make(chan struct{})
	go func() {
		_ = witness.Wait()
		close(gone)
	}()
	go func() {
		<-stop
		_ = stdin.Close()
	}()
	return gone
}
