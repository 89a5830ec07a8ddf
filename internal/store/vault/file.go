package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// FileName is the key file's name in the data folder.
const FileName = "master.key"

// Load reads the key file in a data folder.
func Load(dir string) (*Vault, error) {
	path := filepath.Join(dir, FileName)
	text, err := os.ReadFile(path) //nolint:gosec // the operator names the folder
	if err != nil {
		return nil, err
	}
	v, err := Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return v, nil
}

// LoadOrCreate is Load, but first makes the file if the folder has none. The
// key is on disk before anything is sealed with it, and processes that start
// together end up with the same one.
func LoadOrCreate(dir string) (*Vault, error) {
	if v, err := Load(dir); !errors.Is(err, fs.ErrNotExist) {
		return v, err
	}
	draft, err := os.CreateTemp(dir, FileName+".*")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.WriteString(NewKey() + "\n")
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	if err := os.Link(draft.Name(), filepath.Join(dir, FileName)); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	folder, err := os.Open(dir) //nolint:gosec // the operator names the folder
	if err != nil {
		return nil, err
	}
	if err := errors.Join(folder.Sync(), folder.Close()); err != nil {
		return nil, err
	}
	return Load(dir)
}
