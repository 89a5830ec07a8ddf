package policy

import (
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

func TestAnAnswerTakesTheLabelOfItsQuestion(t *testing.T) {
	b := browse(t, mutating).click(browser.Delete, Control{})
	b.End()
	b.Begin(mutating)
	b.Act(Step{Kind: Inputs, Page: shop + "/are-you-sure"})
	b.Operate(Control{Assents: true})
	b.sends(write("GET /row?id=7", top), asks)

	browse(t, mutating).click(browser.Delete, Control{Choice: true}).click("", Control{}).sends(order, asks)

	b = browse(t, readOnly).click("", Control{Link: true})
	b.Confirmed(browser.Delete)
	b.sends(write("GET /row?id=7", top), blocked)
}

func TestWhatAPersonSendsIsTheirs(t *testing.T) {
	b := browse(t, readOnly)
	b.HandOver()
	b.End()
	byHand := write("POST /order item=tea", byPerson)
	b.sends(write("GET /checkout", top), "reads").sends(byHand, "sent").sends(byHand, "sent").sends(write("POST /hit", beacon, byPerson), "sent, own")
}

func TestALiftedHoldAsksNoMore(t *testing.T) {
	b := browse(t, held).sends(order, onHold)
	b.Question()
	b.under = mutating
	b.act(Looks).answers("held").act(Inputs).sends(order, "sent")
}

func TestAnAutosaveTakesNoLabel(t *testing.T) {
	browse(t, mutating).click(browser.Send, Control{}).act(Looks).
		sends(write("POST /posts/52/autosaves text=a"), "sent, own").sends(write("POST /index.php?rest_route=%2Fposts%2F52%2Fautosaves text=a"), "sent, own").
		sends(write("POST /index.php?rest_route=%2Fposts%2F52 text=a"), asks)
}

func TestAScriptCannotPassForASignInOrAnAutosave(t *testing.T) {
	back := write("POST /back SAMLResponse=x&RelayState=y", top)
	browse(t, readOnly).sends(back, "signs in")
	browse(t, readOnly).sends(write("POST /transfer id_token=x&sum=5", top), blocked).act(Evaluates).sends(back, blocked)
	browse(t, mutating).act(Opens).sends(write("GET /draft", top), "reads").
		sends(write("POST /keep?1798517519664 text=a"), "sent, own").sends(write("POST /keep?1798517519999 text=b"), "sent, own").
		act(Inputs).sends(write("POST /keep?1798517520000 text=c"), "sent, own").act(Evaluates).sends(write("POST /keep text=d"), "held: sensitive_effect")
}
