package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// pageText is about as much as a model is shown of one page.
const pageText = 12 << 10

const continuations = 20

// compressedFile matches the files that NATS compresses once they have 8 MB, which takes some 600 steps.
var compressedFile = regexp.MustCompile(`/(RUNS|ACTIONS|EVENTS)/msgs/\d+\.blk$`)

// diskForAStep has an agent open pages full of text, each unlike the others, and weighs the data folder before and after.
func diskForAStep(t rig.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { rig.Page("<title>Text</title><p>"+prose())(w, r) }))
	defer site.Close()
	model := standin.Start(t)
	s := rig.Start(t, rig.Allow(site.URL), model.Brain(standin.OpenAI))
	read := func(pages int) (pictures, size int) {
		goal := rig.Unique("read")
		model.Play(goal, func(r *standin.Request) standin.Reply {
			if r.N > pages {
				return standin.Finish("Read.")(r)
			}
			return standin.Do("navigate", rig.M{"url": fmt.Sprintf("%s/%s/%d", site.URL, goal, r.N)})
		})
		id := s.Owner.StartRun(t, rig.M{"runtime": "agent", "prompt": goal, "max_calls": pages + 1})
		s.Owner.AwaitStatus(t, id, "completed")
		for _, artifact := range s.Owner.Get(t, "/api/runs/"+id+"/artifacts").OK(t).List("artifacts") {
			pictures, size = pictures+1, size+artifact.Int("size")
		}
		// Stopping folds SQLite's journal into its file.
		s.Stop()
		return pictures, size
	}
	read(1)
	before, packedBefore := folderSize(t, s.Data)
	s.Start(t)
	pictures, pictureBytes := read(*steps)
	after, packed := folderSize(t, s.Data)
	times := func(size int) float64 { return float64(size-pictureBytes) / float64(*steps) / pageText }
	fmt.Printf("A step on a page of %d KB of text, over %d steps: pictures aside, %.1f times the text on disk, and %.1f times once the streams' files are full; %d KB in %.1f pictures\n",
		pageText>>10, *steps, times(after-before), times(packed-packedBefore), pictureBytes / *steps >> 10, float64(pictures)/float64(*steps))

	s.Start(t)
	continueOften(t, s, model, site.URL)
	last, _ := folderSize(t, s.Data)
	fmt.Printf("A continuation of two actions on such a page: %d KB, pictures included\n", (last-after)/continuations>>10)
}

// continueOften has an agent run out of calls again and again on one page, and stops the server.
func continueOften(t rig.T, s *rig.Server, model *standin.Model, page string) {
	goal := rig.Unique("linger")
	model.Play(goal, func(*standin.Request) standin.Reply { return standin.Do("snapshot", rig.M{}) })
	id := s.Owner.StartRun(t, rig.M{"runtime": "agent", "prompt": goal, "start_url": page, "max_calls": 2})
	for range continuations {
		s.Owner.AwaitStatus(t, id, "waiting_for_input")
		id = s.Owner.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": rig.Unique("on")}).OK(t).Str("run.id")
	}
	s.Owner.AwaitStatus(t, id, "waiting_for_input")
	s.Stop()
}

// prose is words drawn from a small vocabulary, so that it compresses about as text does.
func prose() string {
	words := strings.Fields("the order invoice was paid by customer on delivery of tea and each account has a balance which stays open until " +
		"its owner sends payment to our office in town where staff check every line against stock before they close that month")
	var text strings.Builder
	for text.Len() < pageText {
		fmt.Fprintf(&text, "%s %s %s %d. ", words[rand.N(len(words))], words[rand.N(len(words))], words[rand.N(len(words))], rand.N(1000))
	}
	return text.String()
}

// folderSize is the bytes in a folder, and what they come to once NATS has compressed its files.
func folderSize(t rig.T, folder string) (size, packed int) {
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if size += len(content); compressedFile.MatchString(path) {
			content = compress(t, content)
		}
		packed += len(content)
		return err
	}))
	return size, packed
}

func compress(t rig.T, content []byte) []byte {
	var packed bytes.Buffer
	w := s2.NewWriter(&packed)
	must(t, w.EncodeBuffer(content))
	must(t, w.Close())
	return packed.Bytes()
}
