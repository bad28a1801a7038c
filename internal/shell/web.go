package shell

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Downloads reports whether a command line names a web address.
func Downloads(pipelines []Pipeline) bool { return len(addresses(pipelines)) > 0 }

// Browses reports whether a command line fetches a page in order to read it. It does not if the page is one that the
// agent is working on, is a repository's raw file, or goes through another program, which may pick out its markup.
func Browses(pipelines []Pipeline) bool {
	found := addresses(pipelines)
	filtered := slices.ContainsFunc(pipelines, func(p Pipeline) bool { return len(p) > 1 })
	return len(found) > 0 && !filtered && !slices.ContainsFunc(found, servesSource)
}

// fetching takes a download for a file if its address ends like the name of a source file, or is a repository's.
func (c Command) fetching() Intent {
	saves := c.has("-o", "--output", "-OutFile") || (c.Name() == "curl" && c.hasFlag('O'))
	if c.Name() == "wget" {
		saves = !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasSuffix(arg, "-") }) // as in -O-
	}
	isFile := func(address *url.URL) bool {
		// A forge shows a file under /blob/ as a web page.
		named := isSourceName(address.Path) && !strings.Contains(address.Path, "/blob/")
		return named || (isRaw(address) && !IsDataName(address.Path))
	}
	if !saves && slices.ContainsFunc(addresses([]Pipeline{{c}}), isFile) {
		return Intent{Prints: File}
	}
	return Intent{Prints: Output}
}

// addresses returns the first web address in each argument, which may be a script.
func addresses(pipelines []Pipeline) []*url.URL {
	var found []*url.URL
	for _, c := range slices.Concat(pipelines...) {
		for _, arg := range c.Args {
			scheme, rest, _ := strings.Cut(arg, "://")
			if !strings.HasSuffix(scheme, "http") && !strings.HasSuffix(scheme, "https") {
				continue
			}
			if end := strings.IndexAny(rest, "\"'` \n"); end >= 0 {
				rest = rest[:end]
			}
			if address, err := url.Parse("//" + rest); err == nil && address.Host != "" {
				found = append(found, address)
			}
		}
	}
	return found
}

func servesSource(address *url.URL) bool {
	host := address.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	isLocal := !strings.Contains(host, ".") ||
		strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".local")
	return isLocal || isRaw(address)
}

func isRaw(address *url.URL) bool {
	return strings.HasPrefix(address.Host, "raw.") || strings.Contains(address.Path, "/raw/")
}
