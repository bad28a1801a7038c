package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// The project ships to many zones. One zone's rate is wrong, and so one test fails.
const (
	sourceFile           = "shipping.go"
	zones, faultyZone    = 40, 23
	wrongRate, fixedRate = 32, faultyZone
)

func writeProject(folder string) error {
	err := os.MkdirAll(folder, 0o700)
	for name, text := range map[string]string{
		"go.mod": "module shop\n\ngo 1.21\n", sourceFile: source(wrongRate), "shipping_test.go": tests(),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return err
}

// source returns the code, with the rate that the faulty zone has. Every other zone's rate is its number.
func source(faultyRate int) string {
	const function = `
// ToZone%[1]d returns the cents that a parcel to zone %[1]d costs.
func ToZone%[1]d(kilograms int) int { return 400 + %[2]d*kilograms }
`
	text := "package shop\n"
	for zone := 1; zone <= zones; zone++ {
		rate := zone
		if zone == faultyZone {
			rate = faultyRate
		}
		text += fmt.Sprintf(function, zone, rate)
	}
	return text
}

func tests() string {
	const test = `
func TestZone%[1]d(t *testing.T) {
	if got, want := ToZone%[1]d(2), 400+2*%[1]d; got != want {
		t.Errorf("2 kg to zone %[1]d cost %%d cents, want %%d", got, want)
	}
}
`
	text := "package shop\n\nimport \"testing\"\n"
	for zone := 1; zone <= zones; zone++ {
		text += fmt.Sprintf(test, zone)
	}
	return text
}
