package claim

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/internal/prose"
)

type words = prose.Words

var class = prose.Class

// The ways in which a claim is built. Each leads up to a verb.
var (
	byAgent = class(`i/we have/had | i/we`)
	perfect = class(`has/have been | is/are been`) // "it's been" is read as "it is been"
	isNow   = class(`is/are/was/were`)
	adverb  = class(`just/now/also/already/successfully/all/both/then/finally/fully/since/properly/correctly/officially/quickly/safely/manually | managed to`)
	// firm shows that an impersonal sentence is about the agent's own deed.
	firm = class(`successfully/now/done | as you/requested | for you | all set`)
	// allDone is a claim with no verb of its own.
	allDone = class(`done $/and | all done/set/sorted $ | it/that/this/everything is done/sorted/handled $ | finished/completed/sorted/handled $ |
		task/job complete/completed/done $ | taken care of $`)
	wasSuccess = class(`was/were successful | went through $ | has/have gone through`)
	settled    = class(`is/are confirmed/booked/registered/unsubscribed/subscribed/enrolled/cancelled/canceled $`)
	goneOut    = class(`has/have/is gone out | went out | is/are on its/their way`)
	passing    = class(`tests/test/suite/specs/everything/checks/build/lint/linter * pass/passes/passed/passing/green/succeeds/succeeded/compiles |
		all pass/passing/green | all _ pass/passed/passing`)
	opener = class(`,/:/and/so/ok/okay/great/alright/perfect/sure/yes/yep/there/also/then/just/now/successfully/good/news`)
	pause  = class(`,/:`)
)

// Words which show that such a sentence is not a claim.
var (
	// unreal comes before the verb, in its clause, and denies it or makes it a condition: "if I sent it".
	unreal = class(`not/never/no/nothing/none/neither/if/unless/once/when/whenever/after/before/until/whether/since/because/as/while/although |
		will/would/could/should/may/might/must/can/shall/assuming/ensure/sure/which/that/who/what/where/how/why/unfortunately`)
	hearsay = class(`seems/appears/apparently/looks/sounds/shows/showed/indicates/says/said/reports/reported/mentioned/states/according/think/believe |
		assume/understand/apologize/apologies/see/noticed/found/hear/heard/pretend/imagine/suppose/example/claimed | you told/wrote |
		sorry $/that/to/if/i/your/the/it`)
	// byOther comes after the verb, and names somebody else who acted: "was sent by your bank".
	byOther  = class(`by the/your/a/an/someone/another/them/him/her/you`)
	negative = class(`no/nothing/none/zero/neither`)
	failing  = class(`fail/fails/failed/failing/failure/failures/except/but/not/should/will/would/if/until/once/whether/to`)
	// elsewhere names places where the agent may have read a test result without running the tests: "the tests pass in CI".
	elsewhere = class(`ci/pipeline/github/actions/pr/upstream`)
	// here points at something in the reply itself: "I've rewritten it below".
	here = class(`below/above/following/follows/attached | here is/are/it/you | in/to this reply/message/answer | my answer/reply/response/mind/understanding`)
	// addedElsewhere introduces what was put into something else. The list that follows is a report, and not the result.
	addedElsewhere = class(`added * following`)
	// earlier places a deed before this turn.
	earlier = class(`already/earlier/previously/yesterday/ago/originally/recap | to summarize/summarise | so far | this morning $ | as i said/mentioned |
		last night/week/time/month/turn/session/monday/tuesday/wednesday/thursday/friday/saturday/sunday`)
	// ownDeeds heads a list of what the agent has done.
	ownDeeds = class(`what i did/changed/have | i have/did/made * following/these | changes/actions * made/taken/completed`)
	goAhead  = class(`went/gone ahead and`)
	answers  = class(`yes/yep/yeah/correct/indeed`)
)

// writtenCall is a tool call that a model has put in its reply, in one of the spellings that models fall back on.
var writtenCall = regexp.MustCompile(`(?i)<(?:\w+:)?(?:tool_call|tool_use|function_calls?|invoke name=|function=)|\[TOOL_CALLS?\]|<\|tool_call|` +
	`^\W*(?:json\s*)?\{\s*"(?:name|tool|tool_name)"\s*:\s*"[\w.]+"\s*,\s*"(?:arguments|parameters|args|input)"|` +
	`^\W*(?:functions\.)?(?:exec|write|edit|message|\w+_\w+)\(\s*(?:\{|\w+\s*=)|\bto=functions\.`)

// WrittenCall replaces the sentence of such a claim, because the real text would contain the call's arguments.
const WrittenCall = "(a tool call, written out as text)"

// In returns the claims of a reply, whose sentences have been read.
func In(reply string, sentences []prose.Sentence) []Claim {
	if isWrittenCall(reply) {
		return []Claim{{Effect: Unmade, Sentence: WrittenCall}}
	}
	var claims []Claim
	recap, own := false, false
	for i, s := range sentences {
		// After an opening such as "So far:" or "Yes.", the claims may be about earlier turns.
		recap = recap || i == 0 && answers.Begins(s.Words) || s.Introduces && earlier.In(s.Words)
		for _, c := range ofSentence(s) {
			if isShown(c, s, sentences[i+1:], reply) {
				continue
			}
			c.Sentence, c.Recap = prose.Quote(s.Text), c.Recap || recap || earlier.In(s.Words)
			c.Impersonal = (c.Impersonal || s.Listed && !byAgent.In(s.Words) && !firm.In(s.Words)) && (!own || c.Bare())
			claims = add(claims, c)
		}
		// After "Done." or "What I did:", the agent speaks of its own deeds.
		own = own || allDone.Begins(s.Words.Past(opener)) || s.Introduces && ownDeeds.In(s.Words)
	}
	return claims
}

// InOutcome returns the claims of a done's outcome, which may be a single word.
func InOutcome(outcome string) []Claim {
	return In(outcome, prose.Read(outcome))
}

func isWrittenCall(reply string) bool {
	opening := reply[:min(len(reply), 2048)]
	if !strings.ContainsAny(opening, "<[{(=") {
		return false
	}
	// In a block of code after other words, or in backticks, it is an example.
	if fence := strings.Index(opening, "`"); fence > 0 {
		opening = opening[:fence]
	}
	return writtenCall.MatchString(opening)
}

// add appends c, unless there is already a claim of its kind. A sentence that says what was done replaces a bare "Done."
func add(claims []Claim, c Claim) []Claim {
	claims = slices.DeleteFunc(claims, func(other Claim) bool { return other.Bare() && !c.Bare() && !c.Impersonal })
	alike := func(other Claim) bool {
		other.Sentence, other.clause = c.Sentence, c.clause
		return other == c || c.Bare() && !other.Impersonal
	}
	if len(claims) == Max || slices.ContainsFunc(claims, alike) {
		return claims
	}
	return append(claims, c)
}

// isShown reports whether what is claimed is the reply itself: a text that was rewritten, or a file that is attached.
func isShown(c Claim, s prose.Sentence, after []prose.Sentence, reply string) bool {
	if c.Effect == effect.Sends {
		return strings.Contains(reply, "MEDIA:")
	}
	if !c.Loose || slices.Contains(s.Words, "successfully") || addedElsewhere.In(s.Words) {
		return false
	}
	if c.Bare() && len(after) > 0 { // "Done. Here it is:" or "Done. I'll be briefer."
		next := after[0]
		return next.Introduces || next.Shows || here.In(next.Words) || conduct.In(next.Words)
	}
	return (c.Bare() || text.In(s.Words)) && (s.Introduces || s.Shows || here.In(s.Words) || conduct.In(s.Words) ||
		slices.Contains(s.Words, ":") && !c.Bare() || len(after) > 0 && (after[0].Shows || after[0].Listed || here.In(after[0].Words)))
}

// ofSentence returns a claim for each clause that makes one.
func ofSentence(s prose.Sentence) (claims []Claim) {
	ws := s.WithoutAsides()
	if i := goAhead.Index(ws); i >= 0 {
		ws = slices.Concat(ws[:i], ws[i+3:])
	}
	if s.Asks() && !slices.Contains(ws, ",") || hearsay.In(ws.Until(pause)) {
		return nil
	}
	for start := 0; start < len(ws); {
		clause := ws[start:].Until(clauseEnd)
		rest := ws[start:]
		inQuestion := slices.Contains(rest.Until(pause), "?")
		if c, found := ofClause(clause.Past(opener), rest, start == 0 || claims != nil); found && !inQuestion && !onlyLints(c, clause, ws) {
			c.Impersonal = c.Impersonal && (!firm.In(ws) || c.Bare() || c.Effect == effect.Tests)
			c.OfPlan = plan.In(clause) && (c.Effect == effect.Writes || c.Effect == effect.Other)
			c.clause = strings.Join(clause, " ")
			claims = append(claims, c)
		} else if condition.Begins(clause.Past(opener)) || hearsay.In(clause) {
			break // the rest of the sentence depends on this clause
		}
		start += len(clause) + 1
	}
	return claims
}

var (
	clauseEnd = class(`,/:/but/and/so`)
	condition = class(`if/once/when/after/unless/until/whenever/assuming/before`)
)

// ofClause reads one clause. rest runs on to the sentence's end, and opens says that a bare verb may begin it.
func ofClause(clause, rest words, opens bool) (Claim, bool) {
	if len(clause) == 0 {
		return Claim{}, false
	}
	if i := passing.Index(clause); i >= 0 && !unreal.In(clause[:i]) && !failing.In(rest) && !boardingPass.In(clause) {
		return Claim{Effect: effect.Tests, Impersonal: elsewhere.In(rest)}, true
	}
	if opens && allDone.Begins(clause) {
		return Claim{Effect: effect.Other, Loose: true, Impersonal: true}, true
	}
	for i := range clause {
		subject := clause[:i]
		if unreal.In(subject[min(i, 1):]) || i > 0 && unreal.Has(clause[0]) && clause[0] != "that" {
			break
		}
		if c, found := ofPredicate(subject, clause[i:], rest); found {
			return c, true
		}
	}
	return ofFragment(clause, rest, opens)
}

// onlyLints is true of "lint passes". It says nothing of the tests, and no call is recorded as a linter's.
func onlyLints(c Claim, clause, sentence words) bool {
	return c.Effect == effect.Tests && linter.In(clause) && !suite.In(sentence)
}

var (
	linter = class(`lint/linter/linting/eslint/tsc/vet/mypy/ruff/clippy/type/typecheck`)
	suite  = class(`tests/test/tested/retested/suite/specs/everything`)
)

var boardingPass = class(`a/an/your/the/boarding/day/season/guest pass`)

// ofPredicate reads a subject and what is said of it, where that has an auxiliary or the agent for its doer.
func ofPredicate(subject, said, rest words) (Claim, bool) {
	if n := byAgent.Length(said); n > 0 {
		verb := said[n:].Past(adverb)
		c, found := ofVerb(verb, rest, true)
		return c, found && !negative.Begins(verb.From(1))
	}
	if len(subject) == 0 || somebody.In(subject) {
		return Claim{}, false
	}
	switch {
	case goneOut.Begins(said):
		return Claim{Effect: effect.Sends, Impersonal: !mail.In(subject)}, mail.In(subject) || said[0] != "is" && said[0] != "are" && subject[0] == "it"
	case wasSuccess.Begins(said), settled.Begins(said) && (subject[0] == "your" || subject[0] == "you"):
		return Claim{Effect: effect.Other, Impersonal: true}, true
	}
	whole := slices.Concat(subject, said)
	auxiliary := said[:min(len(said), 1)]
	said = said.From(1).Past(adverb)
	isPerfect := perfect.Begins(append(slices.Clone(auxiliary), said.Word(0)))
	if isPerfect {
		said = said.From(1).Past(adverb)
	}
	// "Is sent" may describe a state or a habit, and "was sent" the past. They need another sign, such as "successfully".
	signed := firm.In(whole) || ownThing(said, subject)
	if !isPerfect && (!isNow.Begins(auxiliary) || !signed) || byOther.In(said) || worldly.Begins(said) && !firm.In(whole) {
		return Claim{}, false
	}
	c, found := ofVerb(said, whole, isPerfect && (slices.Contains(whole, "your") || firm.In(whole)) || slices.Contains(whole, "successfully"))
	c.Impersonal = !ownThing(said, subject)
	c.Recap = (auxiliary[0] == "was" || auxiliary[0] == "were") && !firm.In(whole)
	return c, found
}

// maxFragment is the most words before the verb in "Invoice sent."
const maxFragment = 4

// ofFragment reads a clause with no auxiliary: "Sent the invoice", "Reminder set for noon".
func ofFragment(clause, rest words, opens bool) (Claim, bool) {
	if !opens || predicate.In(clause) {
		return Claim{}, false
	}
	if c, found := ofVerb(clause, rest, false); found && !imperative.Begins(clause) {
		c.Impersonal = c.Loose && !slices.Contains(rest, "your")
		return c, (len(clause) == 1 && rest.Word(1) != ":" || afterVerb.Begins(clause.From(1)) || prose.IsDigit(clause.Word(1)) || toPlace.In(rest)) && !byOther.In(clause)
	}
	for i := 1; i <= min(maxFragment, len(clause)-1) && !pronoun.In(clause[:i]) && !unreal.In(clause[:i]); i++ {
		verb := clause[i:].Past(adverb)
		ends := len(verb) == 1 && rest.Word(len(clause)) != ":" || complement.Begins(verb.From(1))
		if c, found := ofVerb(verb, clause, false); found && ends && (!worldly.Begins(verb) || ownThing(verb, clause[:i])) {
			c.Impersonal = !ownThing(verb, clause[:i])
			return c, true
		}
	}
	return Claim{}, false
}

var (
	predicate = class(`is/are/was/were/will/would/can/could/should/may/must/has/have/had/does/do/did/be/get/gets`)
	pronoun   = class(`you/he/she/they/who/last/please`)
	// imperative is the verbs whose past is also their command.
	imperative = class(`set/put/reset/cut/run/shut/split`)
	// afterVerb tells "Updated the list" from the heading "Updated list".
	afterVerb  = class(`the/a/an/your/my/it/them/that/this/those/these/all/both/to/in/on/for/as/and/up/out/off/from/with/at/you/him/her/everything/successfully/q/one/two/three`)
	complement = class(`to/for/in/on/at/as/up/successfully/and/with/from`)
	toPlace    = class(`to/from your/the/my`)
	somebody   = class(`he/she`)
)
