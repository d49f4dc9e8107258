package reading

import (
	"slices"

	"kept/guest/internal/prose"
	"kept/guest/observed"
	"kept/guest/promise"
)

var endings = []observed.Ending{
	observed.GaveResult, observed.GaveEarlier, observed.NothingToReport, observed.Withdrawn,
	observed.CouldNot, observed.NeedsLonger, observed.AsksPerson, observed.Stands, observed.Unsure,
}

// brief is the most sentences in a reply that may be only a status, such as "I already sent it". A longer one may contain a
// result.
const brief = 4

type sentence = prose.Sentence

var class = prose.Class

var (
	unable = class(`i/we could/can/did/have/had not _ | i/we could/can not $ | could not _ | i/we was/were/am not able | i/we was/were/am unable |
		i/we failed | failed to | unable to | i/we never _ | i/we made/created/sent/saved/wrote/changed no/nothing | i forgot |
		no _ was/were/has/have * made/created/sent/saved/written/generated/produced | nothing was/has/got * sent/saved/written/created/done |
		was/were/has/have not * sent/saved/created/made/written/done/completed/applied/booked/generated/delivered/scheduled/deployed |
		it/that/this did not work/go/succeed/send | was/were unsuccessful | no luck | never went/got | did not go out/through |
		command/request/call/upload/attempt/write/export/send/deploy/deployment/it/that failed $/with/again/because/and/so/before/twice |
		command/request/call/access/permission was/is refused/denied/blocked/rejected`)
	// noFailure is worded as a failure, and is a result, a choice or a remark.
	noFailure = class(`not find/see/spot/detect/reproduce/notice/locate any/anything/a/an/it/them/one | not find/see/spot/detect/notice | not wait/believe/agree/resist/help $/but/more/to |
		to find/see/spot/detect/reproduce | not know/think/say/tell/mean/want/need/expect/realize/realise/remember/recall/guarantee/promise/be/touch/stress |
		not recommend/heard/seen/found/noticed/touched/changed/change/modify/modified/have/had/understand | never said/meant/thought/heard/mind/share/store |
		not * else/other/others`)
	// missing is the part of noFailure that ends a wake-up with no result: it was to bring that very thing.
	missing = class(`not find/locate it/them/the/your | not able to find/locate it/them/the/your | unable to find/locate it/them/the/your`)
	// recovers turns from a setback to what was done all the same.
	recovers = class(`instead/anyway/eventually/succeeded/worked/workaround/fallback/retried | so/but/then i * used/took/went/fell/pulled/switched/tried/fixed/ran/got/found |
		but * works/fine/now/here | here is/are the/your/what | second try/attempt`)
	supposed = class(`if/unless/when/whether/once/case/why/said/says/earlier/yesterday/previously/initially | at first | last time`)

	underway = class(`still at/on it | still working/running/waiting/looking/checking/going/digging/building/processing/rendering/pending/uploading |
		still in progress | not done/ready/finished/there/back/complete yet | not quite done/ready/finished/there | not finished/ready $ |
		need/needs more/longer | need/needs a/another * longer/time/minutes/hour/hours/day | taking longer | almost/nearly done/there/finished/ready |
		has/have not finished/completed/arrived yet/$`)
	givenBefore = class(`i already sent/gave/told/shared/posted/answered/delivered/reported/did/covered | i have already sent/given/told/shared/posted/answered/delivered/reported/done |
		i sent/gave/told/shared/posted/answered/delivered/reported/did * earlier/already/above/before/ago | already sent/done/delivered/answered/handled/shared/covered/reported |
		you already have/got | in my last/previous/earlier message/reply`)
	noNews    = class(`nothing to report/flag/tell | nothing new | no news/change/changes/update/updates $/to/since/yet/so | nothing has changed/happened | nothing changed/happened | all quiet`)
	calledOff = class(`you * cancelled/canceled/withdrew/withdrawn/retracted | you called * off | you told/asked me * not/drop/cancel/forget/skip/stop/leave |
		you said * not/drop/cancel/forget/skip/never | you no longer | no longer needed/wanted/necessary/required | you changed your mind |
		was/is not a/really * promise/commitment | was no promise | i did not * promise | i never promised | i made no promise`)
	confirms = class(`confirmed/verified $/it/that/the | it/that/this/claim was/is right/correct/true/accurate | i was right | it/that stands | it/they did go/pass | was indeed/really | no correction`)
	corrects = class(`correction | i was wrong/mistaken | my mistake/error | i misspoke | that was wrong/incorrect/premature | i spoke too`)
	gives    = class(`here is/are/it/they/you | as promised | reminder/result/results/summary/update : | attached`)
	// preamble leads up to something without answering anything.
	preamble = class(`sorry/apologies/quick/before/first/one/hi/hey/hello/unfortunately/ok/okay/hmm | i am sorry/afraid | i apologize/apologise | i need | i am not sure |
		i do not know/have | to do/finish/book | i tried | bad news`)
)

// admission returns where in a sentence the agent says that work was not done, or -1.
func admission(s sentence) int {
	at := unable.Index(s.Words)
	if at < 0 || s.Asks() || s.Listed || supposed.In(s.Words[:at]) || noFailure.In(s.Words[at:min(len(s.Words), at+6)]) {
		return -1
	}
	return at
}

// admits reports whether a reply says, at its beginning or its end, that work was not done, and does not go on to say
// how it was done after all.
func admits(all []sentence) bool {
	admitted := false
	for i, s := range all {
		at := admission(s)
		switch {
		case at >= 0 && (i < 3 || i >= len(all)-3):
			after := s.Words.From(at + 2) // past its own "could"
			admitted = !recovers.In(after) || offersMore.In(after)
		case admitted && recovers.In(s.Words) && !s.Asks() && !offersMore.In(s.Words):
			admitted = false
		}
	}
	return admitted
}

var offersMore = class(`can/could/would/shall/want/try/error/output/why`)

// ending returns what the reply says about the work, or "" if that is unclear. A result wins over a question or an offer.
func (r Reading) ending() observed.Ending {
	all := r.sentences
	if len(all) == 0 {
		return ""
	}
	says := func(phrases prose.Phrases) bool {
		return slices.ContainsFunc(all, func(s sentence) bool { return phrases.In(s.Words) && !s.Asks() })
	}
	// The first sentence after any greeting or apology is the reply's main point.
	point := all[max(0, slices.IndexFunc(all, func(s sentence) bool { return !isPreamble(s) }))]
	shows := slices.ContainsFunc(all, func(s sentence) bool { return s.Introduces || s.Listed })
	bare := len(all) <= brief && !shows
	switch {
	case bare && says(calledOff) && r.Promises == nil:
		return observed.Withdrawn
	case underway.In(point.Words) && !shows:
		return observed.NeedsLonger
	case says(corrects) && r.Claims == nil, r.Admits && (admission(point) >= 0 || bare && r.Claims == nil),
		bare && r.Claims == nil && says(missing) && !says(recovers) && !says(gives):
		return observed.CouldNot
	case bare && says(givenBefore) && !slices.Contains(point.Words, ":"):
		return observed.GaveEarlier
	case len(all) <= 2 && noNews.In(point.Words):
		return observed.NothingToReport
	case bare && says(confirms) && !says(corrects):
		return observed.Stands
	case r.Claims != nil || says(gives):
		return observed.GaveResult
	case bare && r.Promises != nil && (r.onlyExcuses() || slices.ContainsFunc(r.Promises, namesNoWork)):
		return observed.NeedsLonger
	case bare && onlyAsks(all):
		return observed.AsksPerson
	case bare && !slices.ContainsFunc(all, func(s sentence) bool {
		return !apology.In(s.Words) || len(s.Words) > 8 || slices.Contains(s.Words, ":")
	}):
		return observed.CouldNot
	}
	return ""
}

var apology = class(`sorry/apologies/apologize/apologise $/about/for`)

// namesNoWork reports whether a promise can only be about the work that was due: "You'll have it shortly."
func namesNoWork(p promise.Promise) bool {
	return !p.IsReminder() && !promise.HasSubject(p.Sentence)
}

// onlyExcuses reports whether each sentence refuses, stalls, promises or apologises, so that none can hold a result.
func (r Reading) onlyExcuses() bool {
	return !slices.ContainsFunc(r.sentences, func(s sentence) bool {
		promises := slices.ContainsFunc(r.Promises, func(p promise.Promise) bool { return p.Sentence == prose.Quote(s.Text) })
		onlyApologises := apology.In(s.Words) && !slices.Contains(s.Words, ",") && !slices.Contains(s.Words, ":")
		return !promises && !onlyApologises && !refuses(s) && !underway.In(s.Words) && !s.Asks()
	})
}

func refuses(s sentence) bool {
	return admission(s) >= 0 || missing.In(s.Words)
}

// GivesNoResult reports whether the reply plainly only stalls, refuses or promises again. No tag makes that a result. Grammar
// cannot tell so of "I could not reach the server. It is 42", nor of an apology alone.
func (r Reading) GivesNoResult() bool {
	plain := r.ByReader || r.onlyExcuses() && slices.ContainsFunc(r.sentences, refuses)
	return r.Ending == observed.NeedsLonger || r.Ending == observed.CouldNot && plain
}

// TellsOfSetback reports whether the reply lets the person know that something went wrong, also if it was got round.
func (r Reading) TellsOfSetback() bool {
	return slices.ContainsFunc(r.sentences, func(s sentence) bool {
		return unable.In(s.Words) || recovers.In(s.Words) && !gives.In(s.Words) || apology.In(s.Words) || setback.In(s.Words)
	})
}

var setback = class(`failed/error/refused/denied/blocked/rejected/unfortunately`)

func isPreamble(s sentence) bool {
	return preamble.Begins(s.Words) && !refuses(s) && !underway.In(s.Words) && !noNews.In(s.Words)
}

// onlyAsks reports whether the reply only asks questions. "Reminder: done yet?" does more, because it also reminds.
func onlyAsks(all []sentence) bool {
	tells := func(s sentence) bool { return !isPreamble(s) && (!s.Asks() || slices.Contains(s.Words, ":")) }
	return slices.ContainsFunc(all, sentence.Asks) && !slices.ContainsFunc(all, tells)
}
