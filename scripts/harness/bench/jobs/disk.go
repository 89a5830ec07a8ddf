package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// pageText is about as much as a model is shown of one page.
const pageText = 12 << 10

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
	before := folderSize(t, s.Data)
	s.Start(t)
	pictures, pictureBytes := read(*steps)
	rest := float64(folderSize(t, s.Data)-before-pictureBytes) / float64(*steps)
	fmt.Printf("A step on a page of %d KB of text, over %d steps: %.0f KB on disk, pictures aside, %.1f times the text; %d KB in %.1f pictures\n",
		pageText>>10, *steps, rest/1024, rest/pageText, pictureBytes / *steps >> 10, float64(pictures)/float64(*steps))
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

func folderSize(t rig.T, folder string) (size int) {
	must(t, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += int(info.Size())
		}
		return err
	}))
	return size
}
