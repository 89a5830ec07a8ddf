package core

import (
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/internal/usecase/schedules"
)

// folds keeps subjects whose histories are long, so that a request reads only what is new in them.
type folds struct {
	batches   *lru.Cache[string, *fold[*batches.Subject]]
	schedules *lru.Cache[string, *fold[*schedules.Driver]]
	// places holds where each batch stands in a list, which never changes.
	places *lru.Cache[string, string]
}

func newFolds() (f folds) {
	// Only a size below 1 fails.
	f.batches, _ = lru.New[string, *fold[*batches.Subject]](8)
	f.schedules, _ = lru.New[string, *fold[*schedules.Driver]](1024)
	f.places, _ = lru.New[string, string](100_000)
	return f
}

type fold[S any] struct {
	sync.Mutex
	subject S
}

// withFold lends a subject that is up to date to one request at a time. Empty stands in if none is kept.
func withFold[S interface{ CatchUp(context.Context) error }](ctx context.Context, kept *lru.Cache[string, *fold[S]], name string, empty S, use func(S) error) error {
	f := &fold[S]{subject: empty}
	if known, ok := kept.Get(name); ok {
		f = known
	} else {
		kept.Add(name, f)
	}
	f.Lock()
	defer f.Unlock()
	if err := f.subject.CatchUp(ctx); err != nil {
		return err
	}
	return use(f.subject)
}
