package console_test

import (
	"html"
	"net/http"

	"github.com/pquerna/otp/totp"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// The bank's one customer has two passwords, so that a leak shows which way it came.
const (
	customer      = "ada"
	vaultPassword = "Vault-canary-7Qx2m"
	typedPassword = "Typed-canary-4Zk9w"
	totpSecret    = "JBSWY3DPEHPK3PXPJBSWY3DP"
	invoice       = "invoice,total\n2041,18.00\n"
)

// bankPages is a careless site: it echoes the password as it is typed, and again behind the login.
// Its fields stand in known places, for those who have only a picture of them.
func bankPages() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", rig.Page(`<title>Sign in</title><style>input, button {position: fixed; left: 200px; width: 300px; height: 40px}</style>
		<h1>Savings bank</h1><form method="post" action="/login">
		<input name="user" aria-label="User" placeholder="User" style="top: 100px">
		<input name="password" type="password" aria-label="Password" placeholder="Password" style="top: 160px" oninput="echo.textContent = document.title = this.value">
		<input name="code" aria-label="Code" placeholder="Code" style="top: 220px"><button style="top: 280px">Sign in</button></form><p id="echo"></p>`))
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		password := r.FormValue("password")
		if r.FormValue("user") != customer || (password != typedPassword && (password != vaultPassword || !totp.Validate(r.FormValue("code"), totpSecret))) {
			http.Error(w, "wrong", http.StatusUnauthorized)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "customer", Value: customer, MaxAge: 3600})
		rig.Page(`<p>Your password is `+html.EscapeString(password)+`</p>`+accountPage)(w, r)
	})
	mux.HandleFunc("GET /account", signedIn(rig.Page(accountPage)))
	mux.HandleFunc("GET /invoice", signedIn(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=invoice.csv")
		_, _ = w.Write([]byte(invoice))
	}))
	mux.Handle("GET /hostile", rig.Page(`<title>`+html.EscapeString(markup)+`</title><p>Nothing here.</p>`))
	officePages(mux)
	return mux
}

const (
	accountPage = `<title>Account</title><h1>Your balance is 1,204</h1><a href="/invoice">Invoice</a>`
	markup      = `<img src=x onerror=alert(1)><b id=injected>`
)

func signedIn(page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("customer"); err != nil {
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		page(w, r)
	}
}
