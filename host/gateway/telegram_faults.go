package gateway

import (
	"net/http"
	"strings"
)

// BreakOnce has the connection break in the middle of the next message that holds some words. That message is not taken.
func (tg *Telegram) BreakOnce(words string) {
	tg.failOnce(words, func(*http.Request) {})
}

// HoldOnce is [Telegram.BreakOnce], but only once the gateway has gone. The channel is closed when the message has come.
func (tg *Telegram) HoldOnce(words string) <-chan struct{} {
	held := make(chan struct{})
	tg.failOnce(words, func(req *http.Request) {
		close(held)
		<-req.Context().Done()
	})
	return held
}

func (tg *Telegram) failOnce(words string, before func(*http.Request)) {
	tg.faults.Store(words, before)
}

// playFault ends the request with no answer, if a fault waits for its text.
func (tg *Telegram) playFault(req *http.Request, text string) {
	for words, before := range tg.faults.Range {
		if strings.Contains(text, words.(string)) {
			tg.faults.Delete(words)
			before.(func(*http.Request))(req)
			panic(http.ErrAbortHandler)
		}
	}
}
