//go:build unix

package proc

import "syscall"

// ownSession keeps a child out of reach of the signals that a host sends to our process group.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
