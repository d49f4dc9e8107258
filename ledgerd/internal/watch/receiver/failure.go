package receiver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/textproto"
	"regexp"
	"strconv"
	"strings"
	"time"

	"kept/ledgerd/internal/text/display"
)

// Failure is why a message does not count as delivered.
type Failure struct {
	Cause string
	// InDoubt says that the receiver may have the message all the same, so another try may be a copy.
	InDoubt bool
	// Refused says that the receiver may have turned down this message for its size or its words, and take another.
	Refused bool
	// RetryAfter is how long it asked to be left alone.
	RetryAfter time.Duration
}

// attempt is what the client saw while one message was being sent.
type attempt struct {
	ctx   context.Context //nolint:containedctx // shoutrrr's Send takes none
	taken bool            // some request was answered as a message that is taken is
	last  *Failure        // of the last request
}

// judge weighs what shoutrrr says against what the client saw.
func (a *attempt) judge(said error, overHTTP bool) *Failure {
	switch {
	case a.last != nil:
		a.last.InDoubt = a.last.InDoubt || a.taken
		return a.last
	case said != nil:
		reply, byMail := errors.AsType[*textproto.Error](said)
		refused := byMail && (reply.Code == 552 || reply.Code == 554) || tooLong.MatchString(said.Error())
		return &Failure{Cause: withoutURLs(said.Error()), Refused: refused}
	case overHTTP && !a.taken:
		return &Failure{Cause: "it did not say that it took the message"}
	}
	return nil
}

// refusal returns what is wrong with an answer, or nil.
func (s service) refusal(response *http.Response, answer []byte) *Failure {
	status := response.StatusCode
	f := &Failure{Cause: fmt.Sprintf("it answered %d %s", status, http.StatusText(status))}
	page := strings.HasPrefix(http.DetectContentType(answer), "text/html")
	switch {
	case status/100 == 2 && page && (!s.program || passwordField.Match(answer)):
		f.Cause = "it answered with a web page, as a sign-in or a captive portal does"
	case status/100 == 2:
		return nil
	case status/100 == 3:
		f.Cause += "; a redirect is not followed, so give the URL that takes the message"
	case !page && len(bytes.TrimSpace(answer)) > 0 && !s.program: // a webhook's own page may repeat its secret path
		f.Cause += ": " + withoutURLs(string(bytes.TrimSpace(answer)))
	}
	switch status {
	case http.StatusBadRequest,
		http.StatusForbidden,
		http.StatusNotAcceptable,
		http.StatusRequestEntityTooLarge,
		http.StatusRequestURITooLong,
		http.StatusUnprocessableEntity,
		http.StatusRequestHeaderFieldsTooLarge,
		http.StatusInternalServerError:
		f.Refused = true
	case http.StatusGatewayTimeout: // a proxy gave up on a receiver that may still act
		f.InDoubt = true
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		f.RetryAfter = time.Duration(min(seconds, 3600)) * time.Second
	}
	return f
}

var (
	anyURL        = regexp.MustCompile(`[a-z][a-z+]*://[^\s"]+`)
	tooLong       = regexp.MustCompile(`(?i)too.(long|large|big)|exceeds|\b55[24] `)
	passwordField = regexp.MustCompile(`(?i)type=["']?password`)
)

func withoutURLs(text string) string {
	return display.Cut(display.Line(anyURL.ReplaceAllString(text, "<url>")), 300)
}
