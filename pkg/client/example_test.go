package client_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func Example() {
	ctx := context.Background()
	c, err := client.New(os.Getenv("RAM_URL"), os.Getenv("RAM_API_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	started, err := c.StartRun(ctx, api.RunRequest{
		Runtime: api.Agent, ComputerID: os.Getenv("RAM_COMPUTER"), IdempotencyKey: "prices-2026-03-01",
		StartURL: "https://shop.example", Prompt: "Find the price of jasmine tea.",
	})
	if fault.Is(err, fault.BrainNotConfigured) {
		log.Fatal("the server has no model")
	} else if err != nil {
		log.Fatal(err)
	}
	run, err := c.Follow(ctx, started.Run.ID, 0, func(e api.Event) { fmt.Println(e.ID, e.Type) })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Status)
}
