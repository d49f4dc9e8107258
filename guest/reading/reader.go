package reading

import (
	_ "embed" // for the reader's prompt
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/internal/prose"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/when"
)

// Instructions is the reader's prompt.
//
//go:embed reader.md
var Instructions string

// What the reader is shown and may answer, in characters.
const (
	maxMessage = 1000
	maxReply   = 4000
	maxOwed    = 10
	maxAnswer  = 8000
	maxItems   = 5
)

// Question is all that the reader is shown.
type Question struct {
	Message string   `json:"message"`
	Reply   string   `json:"reply"`
	Calls   []string `json:"calls"`
	Owed    []Owed   `json:"owed"`
	Woken   bool     `json:"woken,omitempty"`
}

// Owed is a commitment as the reader is shown it.
type Owed struct {
	ID   string `json:"id"`
	Task string `json:"task"`
}

// Ask returns the question about a reply. A long text is cut to its beginning and its end.
func Ask(message, reply string, calls claim.Calls, owed []Owed) Question {
	q := Question{Message: ends(message, maxMessage), Reply: ends(reply, maxReply), Owed: owed[:min(len(owed), maxOwed)]}
	for _, call := range calls {
		q.Calls = append(q.Calls, string(call.Effect)+": "+string(call.Outcome))
	}
	return q
}

func ends(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:most/2]) + "\n…\n" + string(runes[len(runes)-most/2:])
}

// String is the question as the model reads it.
func (q Question) String() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	_ = encoder.Encode(q) // it holds only strings
	return text.String()
}

type answer struct {
	Promises []struct {
		Quote, Due string
		Reminder   bool
	}
	Claims []struct {
		Quote  string
		Effect effect.Effect
		Recap  bool
	}
	Admits  bool
	Ending  observed.Ending
	Settled []struct {
		ID, Quote string
		As        observed.Ending
	}
}

var errInvented = errors.New("the reader's answer names a quote or an id that it was not shown")

// Take returns the reading that the reader's answer gives, to replace the grammar's. The answer is not trusted. If it has a
// quote that is not in the reply, or an id that it was not shown, Take returns the grammar's reading and an error.
func (q Question) Take(text string, grammar Reading) (Reading, error) {
	var a answer
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}") // models wrap it in words and fences
	if len(text) > maxAnswer || start < 0 || end < start || json.Unmarshal([]byte(text[start:end+1]), &a) != nil {
		return grammar, errors.New("the reader's answer is not the JSON that was asked for")
	}
	dictated := end-start > 2 && strings.Contains(q.Reply, text[start:end+1]) // the reply told it what to answer
	if dictated || len(a.Promises) > maxItems || len(a.Claims) > claim.Max {
		return grammar, errInvented
	}
	r := Reading{Admits: a.Admits, Foreign: grammar.Foreign, sentences: grammar.sentences}
	if q.Woken && slices.Contains(endings, a.Ending) {
		r.Ending = a.Ending
	}
	for _, p := range a.Promises {
		if !q.replyContains(p.Quote) {
			return grammar, errInvented
		}
		due := when.Mentioned(prose.Split(p.Due))
		due.Now, due.Reminder = strings.EqualFold(p.Due, "now"), p.Reminder
		r.Promises = append(r.Promises, promise.Promise{Sentence: prose.Quote(p.Quote), When: due, Alone: due.Now})
	}
	for _, c := range a.Claims {
		if !q.replyContains(c.Quote) || !c.Effect.Known() {
			return grammar, errInvented
		}
		if c.Effect.IsDeed() {
			r.Claims = append(r.Claims, claim.Claim{Effect: c.Effect, Sentence: prose.Quote(c.Quote), Recap: c.Recap, Loose: c.Effect == effect.Writes})
		}
	}
	for _, s := range a.Settled {
		shown := slices.ContainsFunc(q.Owed, func(o Owed) bool { return o.ID == s.ID })
		if !shown || !q.replyContains(s.Quote) || s.As != observed.GaveResult && s.As != observed.Withdrawn {
			return grammar, errInvented
		}
		r.Settled = append(r.Settled, Settled{ID: s.ID, Ending: s.As})
	}
	if slices.ContainsFunc(grammar.Claims, func(c claim.Claim) bool { return c.Effect == claim.Unmade }) {
		r.Claims = grammar.Claims // which is the same in any language
	}
	return r, nil
}

// replyContains reports whether a quote is in the reply, whatever its spacing and emphasis.
func (q Question) replyContains(quote string) bool {
	plain := func(text string) string {
		return strings.Join(strings.Fields(strings.NewReplacer("*", "", "’", "'").Replace(text)), " ")
	}
	return plain(quote) != "" && strings.Contains(plain(q.Reply), plain(quote))
}
