package openapi_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/ramtrail/ramtrail/internal/dev/clienttypes"
)

// It runs after TestTheDocumentsAreCurrent, whose file's name comes first, and so sees what -update has written.
func TestTheClientsTypesAreCurrent(t *testing.T) {
	document, err := os.ReadFile("../../../schemas/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	for path, write := range map[string]func([]byte) ([]byte, error){
		"../../../pkg/python/ramtrail/types.py": clienttypes.Python,
		"../../../pkg/typescript/src/types.ts":  clienttypes.TypeScript,
	} {
		built, err := write(document)
		if err == nil && *update {
			err = os.WriteFile(path, built, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if stored, _ := os.ReadFile(path); !bytes.Equal(stored, built) {
			t.Errorf("%s is stale: run 'go test ./internal/dev/openapi -update'", path)
		}
	}
}
