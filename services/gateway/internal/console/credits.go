package console

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Credits", Path: "/credits", Order: 230,
	Done:   map[string]string{"granted": "The credits were added."},
	Routes: []route{get("/credits", core.Read, creditsPage), post("/credits", core.Administer, grant, creditsPage).creating()},
})

func creditsPage(v *visit) error {
	credits, err := v.core.Credits(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.show("credits", credits)
}

func grant(v *visit) error {
	amount, err := v.number("amount", "amount")
	if err == nil {
		_, err = v.core.Grant(v.ctx, v.who, v.who.Account, api.GrantRequest{Amount: int64(amount), IdempotencyKey: v.once()})
	}
	return v.then("/credits?done=granted", err)
}
