package driver

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The patterns match text that plain has put in lower case and stripped of
// accents and punctuation. They cover English, Portuguese, Spanish, French,
// German and Chinese.

// lead is what may stand before a control's verb.
const lead = `^((yes|sim|si|ok|please|permanently|confirm|confirmar|confirmer|(1|one) click|(\w+ ){1,2}(and|e|y|et|und)|jetzt) )*`

func verbs(latin, han string) *regexp.Regexp {
	return regexp.MustCompile(lead + `(` + latin + `)\b|` + han)
}

var (
	purchaseWords = verbs(
		`buy|purchase|pay|order now|order$|order \d+|pre ?order|reorder|rent|donate|bid|book now|book$|reserve now|upgrade now|`+
			`(place|submit|confirm|complete|finish|finalize|send|make|authorize) (\w+ ){0,2}(order|purchase|payment|booking|reservation|bid|donation)|`+
			`(complete|confirm|finish) checkout|start (\w+ )?(subscription|membership)|subscribe (for|and)|`+
			`comprar?|compre|pagar|pague|paga|doar|donar|reservar|encomendar|pedir (agora|ahora)|assinar (agora|plano)|contratar|`+
			`(finalizar|confirmar|concluir|fazer|fechar|realizar|efetuar|enviar|hacer|tramitar|completar) (\w+ )?(pedido|compra|pagamento|pago|reserva|encomenda)|`+
			`acheter|payer|commander|passer (la )?commande|kaufen|bezahlen|(zahlungspflichtig |kostenpflichtig )?(bestellen|buchen)`,
		`购买|購買|支付|付款|下单|下單|提交订单|提交訂單|确认订单|確認訂單|订购|訂購|立即预订|抢购|捐款|充值`)
	transferWords = verbs(
		`transfer|wire|withdraw|remit|(send|move) (\w+ )?(money|funds|payment|\d+)|(make|submit|send|complete|authorize|schedule) (\w+ )?(transfer|withdrawal)|`+
			`transferir|transferencia$|sacar|retirar (fondos|dinero|dinheiro)|(enviar|fazer|realizar|hacer) (\w+ )?(dinheiro|dinero|pix|transferencia|ted|\d+)|pix$|`+
			`virer|effectuer (le |un )?virement|uberweisen`,
		`转账|轉帳|轉賬|汇款|匯款|提现|提現|转出`)
	deleteWords = verbs(
		`delete|remove|erase|destroy|wipe|purge|revoke|terminate|deactivate|deletion|trash$|move to (the )?(trash|bin)|empty (the )?(trash|bin)|`+
			`(clear|discard) (\w+ )?(drafts?|history|data|messages)|(close|cancel) (\w+ )?(account|subscription|order|booking|reservation|membership)|`+
			`excluir|exclusao|apagar|remover|eliminar|eliminacion|deletar|borrar|suprimir|(esvaziar|vaciar) (\w+ )?(lixeira|papelera)|`+
			`(encerrar|cerrar|cancelar) (\w+ )?(conta|cuenta|assinatura|suscripcion|pedido|reserva)|supprimer|effacer|(\w+ )?(loschen|entfernen)`,
		`删除|刪除|移除|清空|销毁|注销账[户号]|取消订单`)
	sendWords = verbs(
		`send|resend|post|publish|tweet|reply|comment$|(submit|add|leave) (\w+ )?(comment|review|reply|message|post)|`+
			`enviar|envie|reenviar|mandar|publicar|postar|responder|comentar|envoyer|publier|(\w+ )?(ab)?senden`,
		`发送|發送|发布|發佈|發布|发表|發表|回复|回覆|寄出`)

	// harmless are the uses of those verbs that change nothing that lasts, or only name a place.
	harmless = regexp.MustCompile(
		`^(remove|clear|delete|remover|eliminar|borrar|quitar|apagar) .*\b(filters?|filtros?|coupon|cupom|cupon|cart|basket|bag|carrinho|carrito|cesta)\b|` +
			`^clear .*\b(search|selection)\b|^(remove|remover|borrar|quitar|apagar) (the |la |a )?(search|busca|busqueda)\b|` +
			`^(re)?(send|enviar) .*\b(code|codigo|otp|(magic|sign in|login) link)\b|` +
			`^(purchase|pay|transfer|post|order) (history|details|status|orders|methods?|options|settings|code|office|stubs?)\b|` +
			`验证码|驗證碼|(支付|付款)方式|(购买|转账|支付)记录|待付款|已发送|已删除|(清空|删除|移除)(筛选|搜索|购物车)`)
	// neutral controls never commit a form, whatever it holds.
	neutral = regexp.MustCompile(`^(back|go back|previous|cancel|close|no|edit|change|apply|search|find|filter|show|hide|sign in|log ?in|help|review|preview|` +
		`voltar|cancelar|fechar|nao|editar|aplicar|buscar|pesquisar|entrar|volver|atras|cerrar|iniciar sesion|revisar)\b|返回|取消|关闭|搜索|登录|上一步`)
	signOut = regexp.MustCompile(`^(sign|log) ?out\b|^sair\b|^cerrar sesion`)
	// assent is a label that takes its meaning from the question above it.
	assent   = regexp.MustCompile(`^(yes|ok|okay|confirm|continue|proceed|i m sure|i understand|sim|si|confirmar|continuar|aceptar|oui|ja)\b|^(确定|确认|確定|確認|是)`)
	dissent  = regexp.MustCompile(`^(cancel|no|not now|keep|back|go back|nao|cancelar|annuler|non|abbrechen|nein)\b|^(取消|否)`)
	applying = regexp.MustCompile(`^(apply|go|ok|run|execute|aplicar|appliquer|anwenden|ausfuhren)$|^(应用|执行)$`)
	// actionSelect is a select that chooses what to do, rather than what to show.
	actionSelect = regexp.MustCompile(`\b(actions?\d?|bulk|operation|op|do|with selected|acao|acoes|accion|acciones|aktion)\b|操作`)
	// moving is a label that leads to a form's next step.
	moving = regexp.MustCompile(`^(save|next|continue|salvar|guardar|continuar|proximo|siguiente)\b|保存|下一步`)

	cardField      = regexp.MustCompile(`\bcc (number|csc)\b|\b(card|cc) ?(number|num|no)\b|credit card|\bcv[vc]2?\b|numero d[oe] (la )?(cartao|tarjeta)|信用卡|银行卡号|^卡号`)
	payeeField     = regexp.MustCompile(`\b(iban|swift|routing number|sort code|account number|to account|payee|beneficiary|recipient|chave pix|favorecido|beneficiario|destinatario|clabe)\b|收款`)
	amountField    = regexp.MustCompile(`\b(amount|valor|quantia|importe|monto|cantidad|montant|betrag)\b|金额|金額`)
	messageField   = regexp.MustCompile(`\b(message|reply|comment|mensagem|mensaje|comentario|resposta|respuesta|nachricht)\b|消息|留言|评论|回复`)
	addresseeField = regexp.MustCompile(`\b(to|recipient|subject|para|destinatario|assunto|asunto|betreff)\b|收件人`)
	codeField      = regexp.MustCompile(`\bone time code\b|\b(otp|totp)\b`)

	deleteQuestion   = regexp.MustCompile(`\b(delete|deleted|erase|remove|excluir|apagar|eliminar|borrar|supprimer|loschen)\b|删除|刪除`)
	transferQuestion = regexp.MustCompile(`\b(transfer|withdraw|transferir|transferencia)\b|转账|汇款`)
	purchaseQuestion = regexp.MustCompile(`\b(buy|pay|be charged|(confirm|place) (\w+ )?(purchase|order|payment)|comprar|pagar|confirmar (\w+ )?(compra|pedido))\b|购买|支付|付款`)
	sendQuestion     = regexp.MustCompile(`\b(send|publish|enviar|publicar) |发送|发布`)

	deleteAction   = regexp.MustCompile(`\b(delete|destroy)$`)
	purchaseAction = regexp.MustCompile(`\b(pay|purchase|buy|charge|place ?order)$`)
	transferAction = regexp.MustCompile(`\b(transfers?|withdraw)$`)
)

// plain reduces text to lower-case words without accents.
func plain(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r), unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(strings.NewReplacer("&", " and ", "R$", "").Replace(text)))
	return strings.Join(strings.Fields(text), " ")
}

type cue struct {
	pattern *regexp.Regexp
	effect  browser.Effect
}

func firstCue(text string, cues ...cue) browser.Effect {
	for _, c := range cues {
		if c.pattern.MatchString(text) {
			return c.effect
		}
	}
	return ""
}

// has reports whether the form has such a field with something in it. A card's
// field counts when empty too, since the site may hold a card already.
func (f facts) has(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(f.Fields, func(field fieldFacts) bool {
		filled := (field.Value != "" || pattern == cardField) && field.Value != "true" && field.Value != "false"
		return filled && pattern.MatchString(plain(field.Label+" "+field.Hints))
	})
}

// effect judges what operating a control would do: by its words, then by the
// question that it answers, then by the form that it sends.
func (f facts) effect() browser.Effect {
	label := plain(f.Control)
	switch {
	case f.Choice:
		return f.chosenEffect()
	case !f.Activates, f.Place, harmless.MatchString(label), f.Link && label == "trash":
		return ""
	case ((f.Submits && !dissent.MatchString(label)) || applying.MatchString(label)) && f.chosenEffect() != "":
		return f.chosenEffect()
	case f.InField && messageField.MatchString(label):
		return browser.Send
	case f.InField && neutral.MatchString(label):
		return ""
	case f.InField:
		return f.formEffect("")
	}
	if effect := cmp.Or(f.wordsEffect(label), f.wordsEffect(plain(f.Shown))); effect != "" || neutral.MatchString(label) {
		return effect
	}
	if assent.MatchString(label) {
		if effect := questionEffect(f.Question); effect != "" {
			return effect
		}
	}
	if effect := f.wordsEffect(plain(f.Row)); effect != "" && effect != browser.Send && (assent.MatchString(label) || label == "go" || label == "submit") {
		return effect
	}
	if strings.EqualFold(f.Method, "delete") && (f.Submits || !f.Link) && !signOut.MatchString(label) {
		return browser.Delete
	}
	if commits := f.Submits || assent.MatchString(label) || moving.MatchString(label) || label == "submit"; f.Link || !commits {
		return ""
	}
	return f.formEffect(label)
}

// questionEffect is what a yes to a dialog's question does.
func questionEffect(question string) browser.Effect {
	if question = plain(question); strings.Contains(question, "cookie") {
		return ""
	}
	return firstCue(question, cue{deleteQuestion, browser.Delete}, cue{transferQuestion, browser.Transfer},
		cue{purchaseQuestion, browser.Purchase}, cue{sendQuestion, browser.Send})
}

// chosenEffect is what the chosen option of a select or of a radio group promises. "Purchase" or "Trash" may as well be a filter's.
func (f facts) chosenEffect() browser.Effect {
	for _, field := range f.Fields {
		option := plain(field.Value)
		radio := field.Value == "true" && strings.HasSuffix(field.Hints, " radio")
		if radio {
			option = plain(field.Label)
		}
		if (field.Kind != "select" && !radio) || harmless.MatchString(option) {
			continue
		}
		effect := firstCue(option, cue{deleteWords, browser.Delete}, cue{transferWords, browser.Transfer},
			cue{purchaseWords, browser.Purchase}, cue{sendWords, browser.Send})
		if effect != "" && ((effect == browser.Delete && option != "trash") || actionSelect.MatchString(plain(field.Label+" "+field.Hints))) {
			return effect
		}
	}
	return ""
}

// searches reports whether the control sends a form by GET that holds no message and names nobody.
func (f facts) searches() bool {
	return f.Submits && (strings.EqualFold(f.Method, "get") || (f.Method == "" && f.Action != "")) && !f.has(messageField) && !f.has(addresseeField)
}

func (f facts) wordsEffect(label string) browser.Effect {
	effect := firstCue(label, cue{transferWords, browser.Transfer}, cue{deleteWords, browser.Delete},
		cue{purchaseWords, browser.Purchase}, cue{sendWords, browser.Send})
	signingIn := slices.ContainsFunc(f.Fields, func(field fieldFacts) bool { return field.Secret }) || f.has(codeField)
	switch {
	case harmless.MatchString(label):
		return ""
	case f.Link && effect != browser.Delete && effect != browser.Purchase:
		return "" // Such a link opens the form; it does not send it.
	case effect != browser.Send:
		return effect
	}
	// "Send", and "Enviar" above all, is also what any form's button may say.
	if money := f.moneyEffect(); money != "" {
		return money
	}
	if f.searches() || (signingIn && !f.has(messageField)) {
		return ""
	}
	return effect
}

func (f facts) moneyEffect() browser.Effect {
	switch {
	case f.has(payeeField) && f.has(amountField):
		return browser.Transfer
	case f.CardFrame || f.has(cardField):
		return browser.Purchase
	}
	return ""
}

func (f facts) formEffect(label string) browser.Effect {
	if effect := f.moneyEffect(); effect != "" {
		return effect
	}
	if moving.MatchString(label) || !f.Submits {
		return ""
	}
	path, _, _ := strings.Cut(f.Action, "?")
	effect := firstCue(plain(path), cue{deleteAction, browser.Delete}, cue{transferAction, browser.Transfer}, cue{purchaseAction, browser.Purchase})
	if effect == "" && strings.EqualFold(f.Method, "post") && slices.ContainsFunc(f.Fields, func(field fieldFacts) bool {
		return field.Long && field.Value != "" && messageField.MatchString(plain(field.Label))
	}) {
		return browser.Send
	}
	return effect
}
