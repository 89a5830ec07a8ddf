package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/streams"
)

// blobs checks the screenshots and downloads that commits name against their hashes.
func (v *verification) blobs(ctx context.Context) error {
	err := v.store.Blobs.Survey(ctx, func(name blob.Name) {
		if _, named := v.named[name]; named {
			delete(v.named, name)
			v.report.Blobs++
		}
	})
	if err != nil {
		return err
	}
	inOrder := func(a, b blob.Name) int { return cmp.Compare(v.named[a].Sequence, v.named[b].Sequence) }
	for _, name := range slices.SortedFunc(maps.Keys(v.named), inOrder) {
		removed, err := v.purged.blob(ctx, name)
		if err != nil {
			return err
		}
		if problem := v.named[name]; !removed {
			problem.What = fmt.Sprintf("its file %s is missing or changed", name.ID)
			v.report.add(problem)
		}
	}
	return nil
}

// nameLostRuns finds out whose commits a gap in RUNS held, by the traces that a run leaves in other streams.
func (v *verification) nameLostRuns(ctx context.Context) error {
	gap := slices.IndexFunc(v.report.Problems, func(p Problem) bool { return p.Stream == streams.Runs && p.Subject == "" })
	if gap < 0 {
		return nil
	}
	traced := map[string]bool{}
	for _, stream := range []string{streams.Actions, streams.Events} {
		_, err := natsclient.Scan(ctx, v.store.JS, natsclient.Span{Stream: stream, HeadersOnly: true}, func(m *natsclient.Message) error {
			if name := streams.Parse(m.Subject); streams.OfRun(m.Subject) {
				traced[streams.Run(name.Account, name.ID)] = true
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	var lost []Problem
	for _, subject := range slices.Sorted(maps.Keys(traced)) {
		if _, found, err := v.log.Last(ctx, subject); err != nil {
			return err
		} else if !found {
			lost = append(lost, Problem{Stream: streams.Runs, Subject: subject, What: "the run is gone with no tombstone, though other streams speak of it"})
		}
	}
	all := slices.Insert(v.report.Problems, gap+1, lost...)
	v.report.Problems, v.report.ProblemCount = all[:min(len(all), maxProblems)], v.report.ProblemCount+len(lost)
	return nil
}
