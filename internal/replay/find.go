package replay

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// UsualFolders returns where the hosts keep their logs, whether or not they are there.
func UsualFolders() []string {
	home, _ := os.UserHomeDir() // without one, only a host's own variable leads anywhere
	var folders []string
	for _, h := range loggingHosts() {
		if h.Log.Folders != nil {
			folders = append(folders, h.Log.Folders(home)...)
		}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
	return folders
}

// A Skip is a file that was left out.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Find returns the files among paths and the logs in the folders among them, once each,
// less those last written before since.
func Find(paths []string, since time.Time) (files []string, skipped []Skip) {
	for _, root := range paths {
		if target, err := filepath.EvalSymlinks(root); err == nil {
			root, _ = filepath.Abs(target)
		}
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil && (path == root || isLog(path)) {
				info, err = os.Stat(path)
			}
			if err != nil {
				skipped = append(skipped, skip(path, err))
			} else if info != nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
				files = append(files, path)
			}
			return nil
		})
	}
	slices.Sort(files)
	return slices.Compact(files), skipped
}

func isLog(path string) bool {
	return slices.ContainsFunc([]string{".jsonl", ".jsonl.gz", ".jsonl.zst", ".jsonl.zstd"}, func(end string) bool { return strings.HasSuffix(path, end) })
}

func skip(path string, err error) Skip {
	_, reason, named := strings.Cut(err.Error(), path+": ")
	if !named {
		reason = err.Error()
	}
	return Skip{path, reason}
}
