package main

import (
	"context"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const taskQueue = "bench"

func temporalWorkflow(ctx workflow.Context) (err error) {
	ctx = workflow.WithStartToCloseTimeout(ctx, time.Minute)
	for i := 0; i < steps && err == nil; i++ {
		err = workflow.ExecuteActivity(ctx, emptyStep).Get(ctx, nil)
	}
	return err
}

func onTemporal(addresses []string) (func(int) error, error) {
	engine, err := client.Dial(client.Options{HostPort: addresses[0], Logger: log.NewStructuredLogger(silent)})
	if err != nil {
		return nil, err
	}
	w := worker.New(engine, taskQueue, worker.Options{})
	w.RegisterWorkflow(temporalWorkflow)
	w.RegisterActivity(emptyStep)
	return func(int) error {
		ctx := context.Background()
		run, err := engine.ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: taskQueue}, temporalWorkflow)
		if err != nil {
			return err
		}
		return run.Get(ctx, nil)
	}, w.Start()
}
