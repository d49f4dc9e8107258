package api

import (
	"net/url"
	"strconv"
	"time"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/text/display"
)

// query reads a URL's parameters, and remembers a mistake. One that is absent is the zero value.
type query struct {
	url.Values
	err error
}

func parameter[T any](q *query, name, example string, parse func(string) (T, error)) (value T) {
	if text := q.Get(name); text != "" {
		var err error
		if value, err = parse(text); err != nil {
			q.err = refusal.New(refusal.InvalidArgument, "%s is %s; write %s", name, display.Quote(text, 40), example)
		}
	}
	return value
}

func (q *query) number(name string) int64 {
	return parameter(q, name, "a whole number", func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) })
}

func (q *query) flag(name string) bool {
	return parameter(q, name, "true or false", strconv.ParseBool)
}

func (q *query) instant(name string) time.Time {
	return parameter(q, name, "a time such as 2027-03-11T17:00:00Z", func(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) })
}
