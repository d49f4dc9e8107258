package promise

import (
	"slices"
	"strings"

	"kept/guest/internal/prose"
	"kept/guest/when"
)

var (
	// takingUp is phrases that alone say that the agent is starting work: "On it."
	takingUp = class(`on it $/now/right/boss/and | i am on it | will do $ | right away $ | coming right up | one moment/sec/second/minute $/while/please |
		just a moment/sec/second/minute $/while/please | hang/hold on $/while/a | hang/sit tight | stand by | bear with me | please hold/wait while/a |
		give me a/one moment/sec/second/minute | working on it/that/this | here goes $ | here we go $ | leave it/that with/to me`)
	// aboutTo leads from the agent to a verb of work that is next.
	aboutTo = class(`let me | let us | i will | i am going/about to | going/about to | time to | i need to | need to | i am off to`)
	doing   = class(`i am now/just/currently/already | i am | now | just`)
	// lead is small talk in front of a sentence's own words.
	lead = class(`,/and/but/so/then/ok/okay/sure/yes/yep/yeah/great/alright/right/good/perfect/cool/now/next/first/absolutely/understood |
		oops/sorry/ah/hmm/well/excellent/nice | got it | good idea/call/point/catch | sure thing | no problem | of course | my bad | you are right`)
	// notWork is words in -ing that begin a remark, a greeting or a state, and no piece of work.
	notWork = class(`nothing/something/anything/everything/morning/evening/during/regarding/according/including/speaking/assuming/considering |
		depending/interesting/amazing/missing/pending/warning/hoping/wishing/thinking/feeling/being/having/going/coming/standing/waiting |
		staying/sticking/leaving/keeping/ignoring/skipping/stopping/holding/signing/listening/existing/remaining/following/ongoing |
		upcoming/incoming/outstanding/king/thing/spring/string/ping/bring/ring/sing/wing/seeing/saying/guessing/wondering/assuming |
		noting/learning/loving/enjoying/kidding/joking/using/calling/marking/treating/pausing/dropping/backing/shutting/winding/living |
		looking forward/good/great/at/back/ahead | sending you/hugs/love/good | doing well/great/fine/good/ok/okay | working $/fine/as/again/well/now/correctly |
		running $/fine/smoothly/well/on/at/as/normally/late/low | getting $/there/better/late/close/closer/an/errors | checking in`)
	// predicate shows that a word in -ing is a sentence's subject: "Restarting it takes a minute."
	predicate = class(`is/are/was/were/will/would/can/could/should/may/might/must/has/have/had/does/did/takes/means/helps/works/costs/gives |
		makes/needs/requires/fixes/fixed/failed/shows/showed/lets/keeps/seems/worked/resumes/starts/begins/looks/finished/done/complete |
		completed/succeeded/returned/returns/causes/removes/saves/uses`)
	thisInstant = class(`now/next | right/straight away | as we speak`)
	// manners is what the agent says of its own talk or conduct, which takes no work.
	manners = class(`explain/clarify/rephrase/know/think/be/say/see $/that/this/it/why/how/if/honest/clear | break it/that/this down | walk you |
		put it | give you | show you | tell you | answer/address/recap/summarize/summarise/start/begin with/your/by/that/this | stop/wait/leave/keep`)
)

// withStart marks the promise of a reply that ends by announcing its work as starting, or adds one.
func withStart(all []Promise, sentences []sentence) []Promise {
	start, found := startIn(sentences)
	if !found {
		return all
	}
	i := slices.IndexFunc(all, func(p Promise) bool { return p.Sentence == start.Sentence })
	if i < 0 {
		i = slices.IndexFunc(all, func(p Promise) bool { return !HasSubject(start.Sentence) || p.continues(start) || p.followsOn() })
	}
	switch {
	case i < 0 && len(all) < maxPromises:
		return append(all, start)
	case i < 0 || all[i].When.Stated() || all[i].When.Reminder:
	case all[i].Sentence == start.Sentence && !reportBack.In(prose.Split(start.Sentence)):
		all[i] = start
	default:
		all[i].When.Now, all[i].Narrated = true, start.Narrated
	}
	return all
}

// startIn finds work that the reply announces as starting. It searches back from the end, and skips courtesies and other
// promises. Any other sentence counts as the work itself: "Let me check. It is 20 degrees." promises nothing.
func startIn(all []sentence) (Promise, bool) {
	var start Promise
	for i, s := range slices.Backward(all) {
		p := passage{before: all[:i], sentence: s, after: all[i+1:]}
		narrated, starts := p.starts()
		switch {
		case s.Shows || s.Listed && s.Words != nil:
			return start, start.Alone
		case starts && (!start.Alone || !HasSubject(start.Sentence)):
			start = Promise{Sentence: prose.Quote(s.Text), When: When{Now: true}, Alone: true, Narrated: narrated && (!start.Alone || start.Narrated)}
		case start.Alone:
			return start, true
		case len(s.Words) > 0 && !p.isAside():
			return start, false
		}
	}
	return start, start.Alone
}

// isAside reports whether a sentence may follow the announcement of work without being that work.
func (p passage) isAside() bool {
	ws := p.Words.Past(opener)
	if _, promises := p.promise(); promises {
		return true
	}
	return !p.Asks() && !p.Introduces && (len(ws) == 0 || pleasantry.Begins(ws) || courtesy.Begins(ws) || takesTime.Begins(ws))
}

var takesTime = class(`should/might/may/will/could take/be/only | this/it/that usually/normally/only take/takes | back soon/shortly/in`)

// starts reports whether the sentence announces work as starting, and whether it may as well describe work just done.
func (p passage) starts() (narrated, starts bool) {
	ws := p.Words
	dangling := p.Introduces || strings.HasSuffix(p.Text, "...") || strings.HasSuffix(p.Text, "…")
	colon := slices.Index(ws, ":")
	if p.Asks() || colon >= 0 && len(ws[colon+1:].Past(opener)) > 0 && !takingUp.Begins(ws[colon+1:]) && !aboutTo.Begins(ws[colon+1:]) {
		return false, false
	}
	for i := range ws {
		if i > 0 && !pause.Has(ws[i-1]) && ws[i-1] != "so" {
			continue
		}
		clause := ws[i:].Past(lead)
		narrated, starts = startOf(clause, dangling, thisInstant.In(ws[i:]), i == 0 || len(ws[:i].Past(lead)) == 0)
		if starts {
			front := ws[:len(ws)-len(clause)]
			at := when.Of(clause.Until(joint))
			later := at.Stated() || at.Open || habit.In(ws) || recurring.In(ws) || inThisReply.In(clause)
			waits := isUnreal(front) || conditional(front, clause) || waitsForUser(ws) || asksOfUser(front) || when.Event.In(front)
			return narrated, !later && !waits && !p.dependsOnAnswer(When{Now: true}, clause)
		}
	}
	return false, false
}

// startOf reads one clause. now says that it has a word for this instant, and first that nothing comes before it.
func startOf(clause words, dangling, now, first bool) (narrated, starts bool) {
	if takingUp.Begins(clause) {
		return !dangling && clause.Word(0) == "will", true
	}
	if n := aboutTo.Length(clause); n > 0 {
		act := clause[n:].Past(adverb)
		sure := clause[0] == "let" && clause[1] == "me" || now || dangling
		idle := len(act) == 0 || hedged.Begins(act) || remark.Begins(act) || inert.Begins(act) && !active.Begins(act) || manners.Begins(act)
		return false, sure && !idle && !reportBack.Begins(act) && (isPromisable(act) || clause[1] == "me" && act[0] != "know")
	}
	act := clause.Past(doing)
	verb := act.Word(0)
	if !strings.HasSuffix(verb, "ing") || notWork.Begins(act) || predicate.In(act.Until(subordinate)) {
		return false, false
	}
	return !dangling, now || dangling || first && isWorking(act)
}

var goesOn = class(`try | move on | start/begin | get to/back`)

var subordinate = class(`,/if/whether/what/which/that/why/how/where/so/to/and/while/because/since`)

// isWorking reports whether act begins with a verb of work in -ing.
func isWorking(act words) bool {
	stem := strings.TrimSuffix(act[0], "ing")
	for _, verb := range []string{stem, stem + "e", stem[:max(0, len(stem)-1)]} {
		if plain := append(words{verb}, act[1:]...); work.Begins(plain) || goesOn.Begins(plain) {
			return true
		}
	}
	return false
}
