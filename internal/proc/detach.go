package proc

import "os/exec"

// Detach starts a program that outlives this process. It gets none of our streams, so nobody waits for it.
func Detach(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
