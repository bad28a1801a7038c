package proc

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// ownSession keeps a child away from our console.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
