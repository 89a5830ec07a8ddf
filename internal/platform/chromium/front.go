package chromium

import (
	"bytes"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
)

//go:embed front.cjs
var frontScript []byte

// front returns a folder that passes for the driver's, and starts in half the
// time. Where the driver's folder is read-only and has none, it is that folder.
func front(dir string) string {
	folder := filepath.Join(dir, "ramtrail")
	script := filepath.Join(folder, "package", "cli.js")
	if present, _ := os.ReadFile(script); !bytes.Equal(present, frontScript) && writeWhole(script, frontScript) != nil { //nolint:gosec // the driver's folder
		return dir
	}
	return folder
}

// writeWhole lets no process that starts at the same time see half a file.
func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}
