package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

type params = map[string]any

// An engine is a running `thresh serve`, as a host's plugin has one. docs/protocol.md describes its methods.
type engine struct {
	process *exec.Cmd
	input   io.WriteCloser
	replies *json.Decoder
	project string
}

// startEngine gives thresh a home of its own, so that the user's store and settings play no part.
func startEngine(binary, home, project string) (*engine, error) {
	process := exec.Command(binary, "serve", "--host", "demo")
	process.Env, process.Stderr = []string{"THRESH_HOME=" + home}, os.Stderr
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	return &engine{process, input, json.NewDecoder(output), project}, process.Start()
}

func (e *engine) ask(method string, p params, answer any) error {
	p["session"], p["cwd"] = "demo", e.project
	request := params{"jsonrpc": "2.0", "id": 1, "method": method, "params": p}
	if err := json.NewEncoder(e.input).Encode(request); err != nil {
		return err
	}
	reply := struct {
		Result any
		Error  *struct{ Message string }
	}{Result: answer}
	if err := e.replies.Decode(&reply); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	if reply.Error != nil {
		return errors.New(reply.Error.Message)
	}
	return nil
}

func (e *engine) stop() error { return errors.Join(e.input.Close(), e.process.Wait()) }
