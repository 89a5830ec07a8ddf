package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	restate "github.com/restatedev/sdk-go"
	"github.com/restatedev/sdk-go/server"
)

func restateHandler(ctx restate.Context, _ restate.Void) (last string, err error) {
	for i := 0; i < steps && err == nil; i++ {
		last, err = restate.Run(ctx, func(step restate.RunContext) (string, error) { return emptyStep(step) })
	}
	return last, err
}

func onRestate(addresses []string) (func(int) error, error) {
	handler, err := server.NewRestate().Bind(restate.NewService("Bench").Handler("Run", restate.NewServiceHandler(restateHandler))).Handler()
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	service := &http.Server{Handler: handler, Protocols: &http.Protocols{}, ReadHeaderTimeout: time.Minute}
	service.Protocols.SetUnencryptedHTTP2(true)
	go func() { check(service.Serve(listener)) }()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: crowd}}
	run := func(int) error { return post(client, "http://"+addresses[1]+"/Bench/Run", "") }
	// The server listens before its partitions have leaders.
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if err = post(client, "http://"+addresses[0]+"/deployments", fmt.Sprintf(`{"uri": "http://%s"}`, listener.Addr())); err == nil {
			err = run(0)
		}
		if err == nil || time.Now().After(giveUp) {
			return run, err
		}
	}
}

func post(client *http.Client, url, body string) error {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body)) //nolint:noctx // it lasts as long as the program
	if err != nil {
		return err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	answer, err := client.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if answer.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s answered %d: %s", url, answer.StatusCode, text)
	}
	return err
}
