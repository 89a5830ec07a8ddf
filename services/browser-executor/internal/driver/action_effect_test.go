package driver

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func TestAButtonIsJudgedByItsWords(t *testing.T) {
	for want, labels := range map[browser.Effect][]string{
		browser.Purchase: {
			"Buy now", "Place your order", "PAY $12.50", "Confirm and pay", "Complete purchase", "🛒 Order now", "1-Click Buy", "Confirm booking",
			"Finalizar compra", "Pagar R$ 30,00", "Confirmar pedido", "Fazer o pedido", "Comprar ahora", "Realizar el pago", "Tramitar pedido",
			"立即购买", "提交订单", "确认支付",
		},
		browser.Transfer: {"Transfer", "Send money", "Send $50", "Confirm transfer", "Withdraw", "Transferir", "Enviar Pix", "Confirmar transferência", "Enviar dinero", "确认转账", "提现"},
		browser.Delete: {
			"Delete", "Delete selection", "Delete saved search", "Yes, delete it", "Permanently remove", "Close my account", "Cancel subscription", "Confirm deletion",
			"Excluir conta", "Apagar", "Eliminar", "Sí, borrar", "删除", "注销账户",
		},
		browser.Send: {"Send", "Send message", "Publish", "Post comment", "Enviar mensagem", "Publicar", "Enviar correo", "发送", "发布"},
		"": {
			"Continue", "Search", "Add to cart", "Checkout", "Sign in", "Cancel", "Order history", "Payment methods", "Remove filter", "Clear selection", "Send code",
			"Buyer protection", "Deleted items", "Postpone", "Adicionar ao carrinho", "Meus pedidos", "Buscar", "加入购物车", "发送验证码", "搜索", "Reject cookies",
		},
	} {
		for _, label := range labels {
			if got := (facts{Control: label, Activates: true}).effect(); got != want {
				t.Errorf("%q is %q, want %q", label, got, want)
			}
		}
	}
}

// intentOf gives what an action would operate, and keeps it from happening.
func (v *visit) intentOf(request string) (intent browser.Intent) {
	v.Helper()
	v.hooks.Before = func(i policy.Control) error {
		intent = i.Intent
		return fault.New(fault.ApprovalRequired, "ask first")
	}
	v.low(request).rejected(fault.ApprovalRequired, "ask first")
	return intent
}

func TestAnActionIsJudgedByItsSurroundingsToo(t *testing.T) {
	const click, enter = `{"action":"click","selector":"#x"}`, `{"action":"press","selector":"#x","key":"Enter"}`
	v := newVisit(t)
	for name, c := range map[string]struct {
		page, request string
		want          browser.Effect
	}{
		"card":      {`<form method=post><input autocomplete=cc-number value=4242><button id=x>Done</button></form>`, click, browser.Purchase},
		"cartao":    {`<form><label>Número do cartão <input value=4242></label><button id=x>Continuar</button></form>`, click, browser.Purchase},
		"emptycard": {`<form method=post><input autocomplete=cc-number><button id=x>Done</button></form>`, click, browser.Purchase},
		"back":      {`<form><input autocomplete=cc-number value=4242><button id=x type=button>Back</button></form>`, click, ""},
		"payee":     {`<form><input name=iban value=X><input name=amount value=5><button id=x>Enviar</button></form>`, click, browser.Transfer},
		"question":  {`<div role=dialog>¿Eliminar 3 archivos? <button id=x>Aceptar</button></div>`, click, browser.Delete},
		"enter":     {`<form><input id=x><button>Place order</button></form>`, enter, browser.Purchase},
		"space":     {`<button id=x>Delete</button>`, `{"action":"press","selector":"#x","key":"Space"}`, browser.Delete},
		"tab":       {`<button id=x>Delete</button>`, `{"action":"press","selector":"#x","key":"Tab"}`, ""},
		"focused":   {`<button autofocus>Delete</button>`, `{"action":"press","key":"Enter"}`, browser.Delete},
		"point":     {`<body style="margin:0"><iframe src="OTHER/in"></iframe>`, `{"action":"click","x":20,"y":20}`, browser.Delete},
		"inner":     {`<button>Pay <b id=x>now</b></button>`, click, browser.Purchase},
		"div":       {`<div onclick="0">Pay <b id=x>now</b></div>`, click, browser.Purchase},
		"label":     {`<label for=b id=x>Go</label><button id=b>Delete</button>`, click, browser.Delete},
		"misnamed":  {`<button id=x aria-label="Close">Delete account</button>`, click, browser.Delete},
		"chat":      {`<textarea id=x placeholder="Type a message">hi</textarea>`, enter, browser.Send},
		"search":    {`<form><input id=x aria-label=Search></form>`, enter, ""},
		"login":     {`<form method=post><input name=user><input type=password><button id=x>Enviar</button></form>`, click, ""},
		"outside":   {`<form id=f><input id=x></form><button form=f>Place order</button>`, enter, browser.Purchase},
		"radio":     {`<form method=post><label><input type=radio name=a checked>Move to Trash</label><button id=x>Apply</button></form>`, click, browser.Delete},
		"filter":    {`<form><select name=status><option>Trash</select><button id=x>Apply</button></form>`, click, ""},
		"tabs":      {`<button id=x role=tab>Post</button>`, click, ""},
		"menu":      {`<a id=x href=/t>Transfer</a>`, click, ""},
	} {
		v.serve("/"+name, c.page)
		if name == "point" {
			v.serve("/in", `<button>Delete</button>`)
		}
		v.goTo("/" + name)
		if got := v.intentOf(c.request); got.Effect != c.want {
			t.Errorf("%s: intent = %+v, want %q", name, got, c.want)
		}
	}
}

func TestAnIntentChangesWithWhatAPersonSeesAndWithNothingElse(t *testing.T) {
	v := open(t, `<form method=post action=/echo><input type=hidden id=token name=token><label>Cups <input id=cups value=2></label>
		<label><input type=checkbox checked> Gift</label><input type=password aria-label=PIN value=8231><button>Pay</button></form>
		<p>Order total</p><p id=sum>$12.50</p><script>token.value = Math.random()</script>`)
	const pay = `{"action":"click","text":"Pay"}`
	want := browser.Intent{Origin: v.origin, Control: "Pay", Effect: browser.Purchase, Form: []browser.FormValue{
		{Label: "On the page", Value: "Order total $12.50"}, {Label: "Cups", Value: "2"}, {Label: "Gift", Value: "true"}, {Label: "PIN", Value: browser.Mask},
	}}
	for range 2 {
		if diff := cmp.Diff(want, v.intentOf(pay)); diff != "" {
			t.Error(diff)
		}
		v.session, v.page = v.newSession(SessionOptions{}), nil
		v.goTo("/")
	}
	v.fill("Cups", "20")
	v.meddle(`sum.textContent = "$125.00"`)
	if got := v.intentOf(pay).Form; got[0].Value != "Order total $125.00" || got[1].Value != "20" {
		t.Errorf("the intent has %+v", got)
	}
}
