package request

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/pkg/api"
)

const (
	shop     = "https://shop.example"
	formType = "application/x-www-form-urlencoded"
	jsonType = "application/json; charset=utf-8"
)

func post(path, contentType, body string) Raw {
	return Raw{Method: "POST", URL: shop + path, ContentType: contentType, Body: []byte(body)}
}

func record(r Raw) *api.Content {
	return Decode(r).Record(func(text string) string { return strings.ReplaceAll(text, "hunter2", "••••••") }, []byte("key"))
}

func listing(c *api.Content) string {
	text := c.Format
	for _, f := range c.Fields {
		text += fmt.Sprintf(" | %s=%s", f.Name, f.Value)
	}
	return text
}

func upload(boundary, content string) Raw {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	_ = w.SetBoundary(boundary)
	_ = w.WriteField("title", "Report")
	file, _ := w.CreateFormFile("file", "a.csv")
	_, _ = file.Write([]byte(content))
	_ = w.Close()
	return post("/upload", w.FormDataContentType(), body.String())
}

func zipped(r Raw) Raw {
	var body bytes.Buffer
	w := gzip.NewWriter(&body)
	_, _ = w.Write(r.Body)
	_ = w.Close()
	r.Body, r.ContentEncoding = body.Bytes(), "gzip"
	return r
}

func TestRecord(t *testing.T) {
	for want, r := range map[string]Raw{
		"form | off=50% | to=a b | to=é | bad=%zz":                      post("/?off=50%", formType, "to=a+b&to=%C3%A9&bad=%zz"),
		`json | items[0].sku=A | items[0].n=2 | ["a.b"]=null | tags=[]`: post("/", jsonType, `{"items":[{"sku":"A","n":2}],"a.b":null,"tags":[]}`),
		"json | a=1":   zipped(post("/", "text/plain", `{"a":1}`)),
		"json | a=2":   post("/", formType, `{"a":2}`),
		"text | body=": post("/", jsonType, `{"a":1,"a":2}`),
		"multipart | title=Report | file=a.csv (3 bytes, SHA-256 ba7816bf8f01)": upload("x", "abc"),
		"graphql | query={a} | variables.id=1":                                  post("/", jsonType, `{"query":"{a}","variables":{"id":1}}`),
		"binary | body=(2 bytes":                                                post("/", "", "\x00\xff"),
		"binary | body=(":                                                       zipped(post("/", jsonType, strings.Repeat(" ", MaxText+1))),
		"form | user=ann | note=it is •••••• | user_pass=•••••• | _wpnonce=•••••• | passengers=2": post("/", formType,
			"user=ann&note=it+is+hunter2&user_pass=x&_wpnonce=ab12&passengers=2"),
		"form | n=••••••1111 | code=•••••• | exp=12/30 | amount=120": post("/", formType, "n=4111+1111+1111+1111&code=737&exp=12/30&amount=120"),
		"json | card.number=••••••3456 | card.cvc=•••••• | order=4111111111111112": post("/", jsonType,
			`{"card":{"number":"1234567890123456","cvc":737},"order":"4111111111111112"}`),
		"text | body=<pan>••••••0005</pan><cvv2>••••••</cvv2>": post("/", "text/xml", "<pan>3782-822463-10005</pan><cvv2>7373</cvv2>"),
	} {
		if got := listing(record(r)); !strings.HasPrefix(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMaskURL(t *testing.T) {
	got := MaskURL(shop+"/pay?n=5555%205555%205555%204444%201230&cardCode=737&password=x&q=1700000000000", func(s string) string { return s })
	if want := shop + "/pay?n=••••••4444%201230&cardCode=••••••&password=••••••&q=1700000000000"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestMaskCards(t *testing.T) {
	for text, want := range map[string]string{
		"data=%7B%22pan%22%3A%224111111111111111%22%2C%22cvc%22%3A%22737%22%7D": "data=%7B%22pan%22%3A%22••••••1111%22%2C%22cvc%22%3A%22••••••%22%7D",
		"12 4111 1111 1111 1111 12 30, security code 737":                       "12 ••••••1111 12 30, security code ••••••",
		"zip code 8001, cvv 12345, 41111111111111112":                           "zip code 8001, cvv 12345, 41111111111111112",
	} {
		if got := MaskCards(text); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func BenchmarkMaskCards(b *testing.B) {
	rows := strings.Repeat("1042,Acme Inc,2026-12-29,1234.50,4111 1111 1111 1112\n", 20_000)
	b.SetBytes(int64(len(rows)))
	for b.Loop() {
		MaskCards(rows)
	}
}

func TestLargeRequestsAreBoundedAndStillCompared(t *testing.T) {
	body := "text=" + strings.Repeat("x", 1<<20) + strings.Repeat("&a=b", 5000)
	a, b := record(post("/", formType, body)), record(post("/", formType, body+"c"))
	if stored, _ := json.Marshal(a); len(stored) > 2*MaxRecord || a.Omitted == 0 {
		t.Errorf("%d bytes, %d omitted", len(stored), a.Omitted)
	}
	if len(Compare(a, b)) == 0 || len(Unshown(a, a)) == 0 {
		t.Error("a field that is not listed went unnoticed")
	}
	if d := Decode(post("/", jsonType, strings.Repeat("[", 5000)+strings.Repeat("]", 5000))); d.Format != Text {
		t.Errorf("deep JSON is %s", d.Format)
	}
}

func TestReads(t *testing.T) {
	graphQL := func(body string) Raw { return post("/graphql", jsonType, body) }
	for _, r := range []Raw{
		{Method: "GET", URL: shop + "/?query=mutation+testing"},
		{Method: "GET", URL: shop + "/?query={a}"},
		{Method: "QUERY", URL: shop + "/", Body: []byte("x")},
		graphQL(`{"query":"{a}"}`),
		graphQL(`{"query":"# mutation {\nquery Q($m: String = \"mutation\") {mutation ...F} fragment F on T {b}","operationName":"Q","variables":{}}`),
		graphQL(`[{"query":"{a}"},{"query":"query {b}","variables":{"x":[1]}}]`),
		zipped(graphQL(`{"query":"{a}"}`)),
		post("/graphql", "application/graphql", "query {a}"),
		post("/graphql", formType, "query=%7Ba%7D"),
	} {
		if !Decode(r).Reads() {
			t.Errorf("%s %s %s writes", r.Method, r.URL, r.Body)
		}
	}
	for _, r := range []Raw{
		{Method: "GET", URL: shop + "/?query=mutation{a}"},
		{Method: "GET", URL: shop + "/?_method=delete"},
		{Method: "GET", URL: shop + "/", MethodOverride: "PUT"},
		{Method: "PUT", URL: shop + "/", Body: []byte(`{"query":"{a}"}`)},
		post("/", "", ""),
		graphQL(`{"query":"mutation {a}"}`),
		graphQL(`{"query":"subscription {a}"}`),
		graphQL(`{"query":"# query {a}\nmutation {a}"}`),
		graphQL(`{"query":"{a} # \rmutation {a}"}`),
		graphQL(`{"query":"query A {a} mutation B {b}","operationName":"A"}`),
		graphQL(`[{"query":"{a}"},{"query":"mutation {b}"}]`),
		graphQL(`[{"query":"{a}"},{"extensions":{"persistedQuery":{"sha256Hash":"ab"}}}]`),
		graphQL(`[{"query":"{a}"},{}]`),
		graphQL(`{"query":"{a}","query":"mutation {a}"}`),
		graphQL(`{"query":"{a}","Query":"mutation {a}"}`),
		graphQL(`{"query":"{a}","delete":true}`),
		graphQL(`{"query":"{a}"} {"query":"mutation {a}"}`),
		graphQL(`{"query":"{a"}`),
		graphQL(`{"query":"fragment F on T {a}"}`),
		graphQL(`{"query":"` + strings.Repeat("{a", MaxTokens) + strings.Repeat("}", MaxTokens) + `"}`),
		post("/graphql?query=mutation{a}", jsonType, `{"query":"{a}"}`),
		post("/graphql", formType, `{"query":"{a}","operationName":"&query=mutation{a}&"}`),
	} {
		if Decode(r).Reads() {
			t.Errorf("%s %s %.200s reads", r.Method, r.URL, r.Body)
		}
	}
}

func TestCompare(t *testing.T) {
	form := func(body string) Raw { return post("/send", formType, body) }
	for _, c := range []struct {
		was, now Raw
		want     []api.Difference
	}{
		{form("to=ann&csrf_token=1&_token=a"), form("_token=b&csrf_token=2&to=ann"), nil},
		{form("token=5f4dcc3b5aa765d61d83"), form("token=098f6bcd4621d373cade"), nil},
		{post("/?_wpnonce=1", "", ""), post("/?_wpnonce=2", "", ""), nil},
		{upload("x", "abc"), upload("y", "abc"), nil},
		{form("token=ETH"), form("token=BTC"), []api.Difference{{Name: "token", Was: "ETH", Now: "BTC"}}},
		{form("payment_method_nonce=a"), form("payment_method_nonce=b"), []api.Difference{{Name: "payment_method_nonce", Was: "a", Now: "b"}}},
		{form("to=ann"), form("to=ann&to=bob&cc="), []api.Difference{{Name: "to", Was: "ann", Now: "ann, bob"}, {Name: "cc", Now: "(empty)"}}},
		{form("cvv=123"), form("cvv=124"), []api.Difference{{Name: "cvv", Was: "••••••", Now: "•••••• (changed where it is not shown)"}}},
		{post("/a", "", ""), post("/b", "", ""), []api.Difference{{Name: "the request's address", Was: "POST " + shop + "/a", Now: "POST " + shop + "/b"}}},
		{post("/", jsonType, `{"a":1}`), post("/", jsonType, `{"a":"1"}`), []api.Difference{{Name: "the request", Was: "as approved", Now: "changed in a part that is not shown"}}},
		{upload("x", "abc"), upload("x", ""), []api.Difference{{Name: "file", Was: "a.csv (3 bytes, SHA-256 ba7816bf8f01)", Now: "a.csv (0 bytes, SHA-256 e3b0c44298fc)"}}},
	} {
		if diff := cmp.Diff(c.want, Compare(record(c.was), record(c.now))); diff != "" {
			t.Errorf("%s, then %s: %s", c.was.Body, c.now.Body, diff)
		}
	}
	shown := record(form("to=ann&cvv=123"))
	if got := Unshown(record(form("who=ann&cvv=123&csrf=9&note=&n=7")), shown); len(got) != 1 || got[0].Name != "n" {
		t.Errorf("unshown: %v", got)
	}
}

func TestRuling(t *testing.T) {
	table := func(query, body string) Raw { return post("/index.php?"+query, formType, body) }
	rule, err := Ruling(record(table("r=/sql&t=17", "db=shop&pos=25&col[0]=a&sql_query=SELECT+*+FROM+t&_token=a")))
	if err != nil {
		t.Fatal(err)
	}
	for r, want := range map[[2]string]bool{
		{"r=/sql&t=18", "db=shop&pos=50&col[0]=a&col[1]=b&sql_query=SELECT+*+FROM+t&_token=b&limit=5"}: true,
		{"r=/drop", "db=shop&sql_query=SELECT+*+FROM+t"}:                                               false,
		{"r=/sql", "r=/drop&sql_query=SELECT+*+FROM+t"}:                                                false,
		{"r=/sql", "sql_query=SELECT+1;+DELETE+FROM+t"}:                                                false,
		{"r=/sql", "sql_query=SELECT+*+FROM+t&save=1"}:                                                 false,
		{"r=/sql", "db=shop"}: false,
	} {
		if got := Decode(table(r[0], r[1])).Matches([]api.RequestRule{rule}); got != want {
			t.Errorf("%v matches %+v: %v", r, rule, got)
		}
	}
	for _, r := range []Raw{{Method: "DELETE", URL: shop + "/1"}, post("/", "", "\x00"), post("/", formType, "op=a&op=b"), post("/", formType, "cmd=hunter2")} {
		if rule, err := Ruling(record(r)); err == nil {
			t.Errorf("%s %q has the ruling %+v", r.Method, r.Body, rule)
		}
	}
	written := []api.RequestRule{{URL: "/rpc", Fields: map[string]string{"method": "list*"}}}
	if !Decode(post("/rpc", jsonType, `{"method":"listUsers","params":[1]}`)).Matches(written) || Decode(post("/rpc", jsonType, `{"method":"drop"}`)).Matches(written) {
		t.Error("a rule with no list of other names looks at more or less than its fields")
	}
}

func FuzzDecode(f *testing.F) {
	for _, r := range []Raw{post("/?a=%", formType, "a=1&cvv=123"), post("/", jsonType, `[{"query":"{a}"}]`), upload("x", "abc"), zipped(post("/", "", "{}"))} {
		f.Add(r.URL, r.ContentType, r.ContentEncoding, r.Body)
	}
	f.Fuzz(func(t *testing.T, url, contentType, encoding string, body []byte) {
		r := Raw{Method: "POST", URL: url, ContentType: contentType, ContentEncoding: encoding, Body: body}
		c := record(r)
		if differences := Compare(c, record(r)); differences != nil {
			t.Fatalf("differs from itself: %v", differences)
		}
		if text := listing(c) + Summary(c) + listing(Brief(c)); !utf8.ValidString(text) || strings.ContainsAny(Summary(c), "\n\x1b") {
			t.Fatalf("not text: %q", text)
		}
		if Decode(r).Reads() && encoding == "" && !bytes.ContainsAny(body, `{%\=`) {
			t.Fatal("a POST with no GraphQL reads")
		}
		_, _ = Ruling(c)
	})
}

func FuzzMatch(f *testing.F) {
	f.Add("a*b*", "aXbY")
	f.Add(`https://*.shop.example/\*`, "https://eu.shop.example/*")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		MatchURL(pattern, text)
		if !Match(Quote(text), text) || (pattern != text && Match(Quote(pattern), text)) {
			t.Fatal("a quoted text fits another, or not itself")
		}
		if !utf8.ValidString(pattern+" "+text) || strings.Contains(pattern, `\`) || len(pattern) > 200 {
			return
		}
		same := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
		if got := Match(pattern, text); got != same.MatchString(text) {
			t.Fatalf("Match gives %v, unlike %s", got, same)
		}
	})
}
