package console

import (
	"context"
	"encoding/json"
	"errors"
	"mime"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/time/rate"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

const (
	// beat is how often a viewer says that it is there, and is checked to be still signed in.
	beat = time.Second
	// absence is how long an open viewer with no input counts as having its person in front of it.
	absence = 10 * time.Minute
	// stall is how long a viewer may take over one frame or one ping.
	stall = 20 * time.Second
	// maxInput bounds one input, and so a paste. More than inputRate a second are slowed down.
	maxInput  = 256 << 10
	inputRate = 300
)

var _ = register(section{Routes: []route{
	get("/runs/{id}/viewer", core.Read, runViewerPage),
	post("/runs/{id}/control", core.Operate, controlRun, runViewerPage),
	get("/live/{id}", core.Read, relay),
	post("/files", core.Operate, uploadFile, nil),
}})

var _ = register(section{Path: "/computers", Routes: []route{
	get("/sessions/{id}/viewer", core.Read, sessionViewerPage),
	post("/sessions/{id}/control", core.Operate, controlSession, sessionViewerPage),
}})

// viewerPage shows the browser of a run or, with no Run, of a browser API session.
type viewerPage struct {
	ID, Path string
	// Holder is the id of the person in control.
	Holder, HolderName string
	Run                *api.Run
}

func runViewerPage(v *visit) error {
	if err := v.awaitNews(v.id()); err != nil {
		return err
	}
	answer, err := v.core.Run(v.ctx, v.who, v.id(), 0)
	if err != nil {
		return err
	}
	r := answer.Run
	return v.show("viewer", viewerPage{ID: r.ID, Path: home + "/runs/" + r.ID, Holder: r.ControlledBy, HolderName: v.nameOf(r.ControlledBy), Run: &r})
}

func sessionViewerPage(v *visit) error {
	s, err := v.browsers.Session(v.ctx, v.who.Account, v.id())
	if err != nil {
		return err
	}
	return v.show("viewer", viewerPage{ID: s.ID, Path: home + "/sessions/" + s.ID, Holder: s.Person, HolderName: v.nameOf(s.Person)})
}

func controlRun(v *visit) error {
	if v.ticked("take") {
		return v.then("/runs/"+v.id()+"/viewer", v.core.TakeControl(v.ctx, v.who, v.id()))
	}
	return v.then(v.intervention(), v.core.ReleaseControl(v.ctx, v.who, v.id()))
}

func controlSession(v *visit) error {
	change := v.browsers.ReleaseControl
	if v.ticked("take") {
		change = v.browsers.TakeControl
	}
	return v.then("/sessions/"+v.id()+"/viewer", change(v.ctx, v.who.Account, v.id(), v.who.Actor()))
}

// releaseSessions ends a person's control of the browser API's sessions.
func (v *visit) releaseSessions(person string) error {
	sessions, err := v.browsers.Sessions(v.ctx, v.who.Account)
	for _, s := range sessions {
		if s.Person == person {
			err = errors.Join(err, v.browsers.ReleaseControl(v.ctx, v.who.Account, s.ID, fact.Person(person).Named(v.nameOf(person))))
		}
	}
	return err
}

// uploadFile stores a file that the person in control has chosen for the page, and answers as POST /api/files does.
func uploadFile(v *visit) error {
	name, data, err := v.file("file")
	if err != nil {
		return err
	}
	stored, err := v.core.PutFile(v.ctx, v.who, name, mime.TypeByExtension(path.Ext(name)), data)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(v.w).Encode(stored)
}

// relay joins a viewer's socket to a browser: frames one way, input the other.
func relay(v *visit) error {
	view, err := v.core.View(v.who, v.id())
	if err != nil {
		return err
	}
	defer view.Close()
	_, host, _ := strings.Cut(v.core.PublicURL, "://")
	socket, err := websocket.Accept(v.w, v.r, &websocket.AcceptOptions{OriginPatterns: []string{host}})
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(maxInput)
	ctx, stop := context.WithCancel(v.ctx)
	defer stop()
	var active atomic.Pointer[time.Time]
	active.Store(new(time.Now()))
	go func() {
		defer stop()
		for pace := rate.NewLimiter(inputRate, inputRate); pace.Wait(ctx) == nil; active.Store(new(time.Now())) {
			var in live.Input
			if wsjson.Read(ctx, socket, &in) != nil || view.Send(in) != nil {
				return
			}
		}
	}()
	v.broadcast(ctx, socket, view, func() bool { return time.Since(*active.Load()) < absence })
	return nil
}

// broadcast sends frames until the viewer leaves, stalls, is signed out or gets another role. Its page then connects again.
func (v *visit) broadcast(ctx context.Context, socket *websocket.Conn, view *core.View, present func() bool) {
	beats := time.NewTicker(beat)
	defer beats.Stop()
	for err := view.Watch(true, true); err == nil; {
		turn, cancel := context.WithTimeout(ctx, stall)
		select {
		case frame := <-view.Frames:
			err = socket.Write(turn, websocket.MessageText, frame)
		case <-beats.C:
			var now core.Caller
			if now, _, err = v.core.Visitor(turn, v.cookie(sessionCookie)); err == nil && now.Role != v.who.Role {
				err = context.Canceled
			} else if err == nil {
				err = socket.Ping(turn)
			}
			if err == nil {
				err = view.Watch(present(), false)
			}
		case <-view.Closing:
			err = context.Canceled
		case <-ctx.Done():
			err = ctx.Err()
		}
		cancel()
	}
}
