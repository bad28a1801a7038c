package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"thresh/internal/config"
	"thresh/internal/engine"
	"thresh/internal/host"
	"thresh/internal/install"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "doctor [HOST...]",
		Short:             "Check each installation, and name the fix for what is wrong",
		Long:              "Pass a sample result through each installation, and check the store and the settings.\nIt exits 1 if anything needs fixing.",
		Example:           "  thresh doctor",
		ValidArgsFunction: completeHosts,
		RunE: func(c *cobra.Command, names []string) error {
			var site install.Site
			hosts, err := namedHosts(names)
			if err := errors.Join(err, locate(&site)); err != nil {
				return err
			}
			var status error
			report := func(subject, fine string, faults []install.Fault) {
				if len(faults) == 0 {
					fmt.Printf("ok    %s: %s\n", subject, fine)
				}
				for _, fault := range faults {
					fmt.Printf("FAIL  %s: %s\n      Fix: %s.\n", subject, engine.MaskMessage(fault.Problem), fault.Fix)
					status = exitCode(1)
				}
			}
			report("store", a.dirs.State, a.storeFaults())
			report("settings", "no problems", a.settingsFaults())

			const works = "a sample result passed through"
			inProject, anywhere := site, false
			inProject.Project = config.ProjectRoot(a.cwd)
			for _, h := range hosts {
				installed, faults := h.Diagnose(c.Context(), site)
				if installed {
					report(h.Title, works, faults)
					noteDeferral(h, site)
				}
				if inProject.Project != site.Home {
					if here, faults := h.Diagnose(c.Context(), inProject); here {
						installed = true
						report(h.Title+", in this project", works, faults)
						noteDeferral(h, inProject)
					}
				}
				if anywhere = anywhere || installed; !installed && len(names) > 0 {
					report(h.Title, "", []install.Fault{{Problem: "thresh is not installed", Fix: "run `thresh init " + h.Name + "`"}})
				} else if !installed && h.Present(site) {
					fmt.Printf("-     %s: found, without thresh; `thresh init %s` adds it\n", h.Title, h.Name)
				}
			}
			if !anywhere && len(names) == 0 {
				report("hosts", "", []install.Fault{{Problem: "thresh is not installed in any", Fix: "run `thresh init`"}})
			}
			return status
		},
	}
}

// noteDeferral prints no fault, since thresh works either way and the user may have a reason.
func noteDeferral(h host.Host, site install.Site) {
	if h.DeferralOff == nil {
		return
	}
	if note := h.DeferralOff(site); note != "" {
		fmt.Printf("note  %s: %s\n", h.Title, note)
	}
}

func (a *app) storeFaults() []install.Fault {
	if err := a.store().Writable(); err != nil {
		return []install.Fault{{
			Problem: "it cannot be written, so nothing is being cut: " + err.Error(),
			Fix:     "make the folder writable, or set THRESH_HOME to one that is",
		}}
	}
	return nil
}

func (a *app) settingsFaults() []install.Fault {
	options := a.options("cli")
	options.Warn = nil
	loaded := engine.New(options).Config(a.cwd)
	var faults []install.Fault
	for _, problem := range loaded.Problems {
		faults = append(faults, install.Fault{Problem: problem.Message, Fix: "correct it; until then it is ignored"})
	}
	for _, file := range loaded.Files {
		if !file.Trusted {
			faults = append(faults, install.Fault{Problem: file.Path + " is untrusted, and so ignored", Fix: "read it, then run `thresh filters trust`"})
		}
	}
	return faults
}
