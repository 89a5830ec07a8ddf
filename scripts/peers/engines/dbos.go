package main

import (
	"context"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
)

func dbosWorkflow(ctx dbos.Context, _ string) (last string, err error) {
	for i := 0; i < steps && err == nil; i++ {
		last, err = dbos.RunAsStep(ctx, emptyStep)
	}
	return last, err
}

func onDBOS(addresses []string) (func(int) error, error) {
	engine, err := dbos.NewContext(context.Background(), dbos.Config{AppName: "bench", DatabaseURL: addresses[0], Logger: silent})
	if err != nil {
		return nil, err
	}
	dbos.RegisterWorkflow(engine, dbosWorkflow)
	return func(int) error {
		handle, err := dbos.RunWorkflow(engine, dbosWorkflow, "")
		if err == nil {
			_, err = handle.GetResult()
		}
		return err
	}, dbos.Launch(engine)
}
