package scriptfile_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
)

// FuzzRead holds that a file which is read is a script that can be checked, sent and read again.
func FuzzRead(f *testing.F) {
	f.Add([]byte(`[{"action":"CLICK","role":"Button","row":{"ID":"7"},"sends":[]}]`))
	f.Add([]byte("variables: {ids: [1, 2]}\nsteps:\n- &s {action: for_each, in: ids, as: id, steps: [{action: click, text: '{{id}}'}]}\n- *s\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := scriptfile.Read(bytes.NewReader(text))
		if err != nil {
			return
		}
		_ = script.Check(file.Steps, file.Variables, nil)
		sent, err := json.Marshal(file.Steps)
		if err == nil {
			_, err = scriptfile.Read(bytes.NewReader(sent))
		}
		if err != nil {
			t.Errorf("%q was read, and %s is not: %v", text, sent, err)
		}
	})
}
