package driver

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// A page that stands in the way has little else to say. Lengths are in characters.
const (
	placeholderLength = 120
	challengeLength   = 1500
	signInLength      = 3000
	challengeControls = 12
	signInFields      = 4
)

// signs are what a document shows of its state, beside its text.
type signs struct {
	Parsing, Busy, Spinner bool
	// Scripted says that the page has scripts and nothing to look at.
	Scripted                    bool
	Fields, Passwords           int
	NewPassword, PasswordDialog bool
	// Widget says that a known captcha is shown; Solved, that it has its answer.
	Widget, Solved bool
}

func (s *signs) include(frame signs, inDialog bool) {
	s.Fields += frame.Fields
	s.Passwords += frame.Passwords
	s.NewPassword = s.NewPassword || frame.NewPassword
	s.PasswordDialog = s.PasswordDialog || (inDialog && frame.Passwords > 0)
}

var (
	// challengeWords are said to the visitor, so they open a line or a sentence.
	// An article about captchas has them, if at all, in the middle of one.
	challengeWords = regexp.MustCompile(`(?im)(^|[.!:] )(please,? |to continue,? (please )?|we need to |por favor,? )?(` +
		`(verify|verifying|confirm|prove|make sure)( that)? you(['’]re| are) (a human|human|not a (ro)?bot|a real person)|` +
		`are you (a )?(human|robot)\?|i(['’]m| am) not a robot$|checking (your browser|if the site connection is secure)|` +
		`(complete|solve) the (security check|captcha|challenge)|press (&|and) hold|` +
		`(enter|type) the characters you see|our systems have detected unusual traffic|` +
		`(verifique|confirme|verificando|prove) (se|que) (você )?(é (um )?humano|não é um robô)|não sou um robô$|` +
		`(verifica|verifique|confirma|confirme|verificando) que (usted )?(eres|es) (un )?(ser )?humano|no soy un robot$|` +
		`请?(完成|进行)(安全|人机)验证|请?(验证|确认)[您你]是(真人|人类)|请?(拖动|按住)滑块)`)
	challengeTitle = regexp.MustCompile(`(?i)^(just a moment|attention required|security check|human verification|robot check|um momento|un momento|请稍候|安全验证)`)
	captchaFrame   = regexp.MustCompile(`/recaptcha/(api2|enterprise)/(anchor|bframe)|hcaptcha\.com/|challenges\.cloudflare\.com/|captcha-delivery\.com/|arkoselabs\.com/`)
	passiveCaptcha = regexp.MustCompile(`size=invisible|checkbox-invisible`)
	puzzleFrame    = regexp.MustCompile(`/bframe|frame=challenge|captcha-delivery\.com/`)
	loadingWords   = regexp.MustCompile(`(?im)^(loading|please wait|carregando|a carregar|aguarde|cargando|正在加载|加载中)[\pL ]{0,30}(\.{3}|…)$|^(loading|carregando|cargando|加载中)$`)
)

// status judges a page. It errs towards ready, since a challenge pauses a run.
func (s *observation) status() browser.PageStatus {
	switch {
	case s.challenge():
		return browser.VerificationRequired
	case s.loading():
		return browser.Loading
	case s.signIn():
		return browser.LoginRequired
	}
	return browser.Ready
}

func (s *observation) hasFrame(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(s.Items, func(it item) bool {
		return it.Frame != nil && pattern.MatchString(it.Frame.URL) && !passiveCaptcha.MatchString(it.Frame.URL)
	})
}

// challenge tells a page that is a challenge from a form that has a captcha among its fields.
func (s *observation) challenge() bool {
	if s.Signs.Solved {
		return false
	}
	if s.hasFrame(puzzleFrame) {
		return true
	}
	if s.Length > challengeLength || s.Total > challengeControls || s.Signs.Fields > 1 {
		return false
	}
	refused := slices.Contains([]int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable}, s.HTTPStatus)
	widget := s.Signs.Widget || s.hasFrame(captchaFrame)
	titled := challengeTitle.MatchString(s.Title)
	if s.Signs.Fields == 1 && widget {
		return titled || refused
	}
	return widget || (titled && refused) || challengeWords.MatchString(s.Text) || challengeWords.MatchString(s.Title) && s.Length <= placeholderLength
}

func (s *observation) loading() bool {
	sparse := s.Length <= placeholderLength
	empty := s.Length == 0 && s.Total == 0
	return s.Signs.Parsing || s.unanswered || s.Signs.Busy ||
		(sparse && (s.Signs.Spinner || loadingWords.MatchString(s.Text))) || (empty && s.Signs.Scripted)
}

// signIn tells a page that asks for a password from one that sets a new one,
// or that has a sign-in box beside its content.
func (s *observation) signIn() bool {
	if s.HTTPStatus == http.StatusUnauthorized {
		return true
	}
	if s.Signs.Passwords != 1 || s.Signs.NewPassword {
		return false
	}
	return s.Signs.PasswordDialog || (s.Length <= signInLength && s.Signs.Fields <= signInFields)
}
