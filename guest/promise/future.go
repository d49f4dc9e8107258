package promise

import (
	"slices"
	"strings"

	"kept/guest/when"
)

// A form is one way of putting the agent's own act in the future.
type form int

const (
	noForm  form = iota
	will         // "I'll send it", "will send it"
	letMe        // "let me check", which mostly comes just before the answer
	arrival      // "you'll hear from me", "back shortly": the form itself says that more will come
)

var (
	firstPerson = class(`i will/shall | i am going/planning/about to | i am just/now/also/still going to | i promise/plan/intend to |
		i also/then/definitely will`)
	adverb = class(`also/just/then/now/still/definitely/certainly/absolutely/quickly/personally/first/immediately/promptly |
		simply/actually/automatically | go ahead and | make/be sure to | make sure i | try to/and | aim to | do my best to |
		of course | plan to | remember to`)
	// opener is what may come before a clause without being part of it.
	opener = class(`,/and/but/so/then/ok/okay/sure/yes/yep/yeah/great/alright/just/please/now/still/also/otherwise/or/simply |
		meanwhile/currently/already`)
	pause = class(`,/:`)
	joint = class(`,/:/and/but/so/then`)

	subject     = class(`i/you/he/she/it/we/they`)
	selfAtWork  = class(`i | on it | got it | sent/set/ran/found/put/left/made/took/began/done/spun`)
	otherClause = class(`is/are/was/were/has/which/that/who`)

	fromMe = class(`you will/should hear/get/have/see/receive/find * from me | expect * from me | coming/incoming from me |
		you will have my _`)
	// due names what the agent itself delivers, so that "you'll have it" is not about a parcel.
	due = class(`you will have/get a/an/the * update/summary/draft/answer/recap/writeup/rundown/breakdown/shortlist/diff/patch/analysis/comparison/report/slides/list/fix |
		expect a/an/the * update/summary/draft/recap/writeup/rundown/breakdown/shortlist`)
	returning = class(`brb | be right back | back with/shortly/soon | back in * minutes/mins/min/hour/hours/bit/moment/sec/few |
		be back | checking/reporting/circling back`)
	// forthcoming is a heading for what has not been written yet.
	forthcoming = class(`more soon/shortly | more to follow/come $ | update/updates/results/details/summary to follow $ |
		update/results/summary coming/incoming/shortly/soon | next update in/at/by | update in _ $/min/mins/minutes`)
	bearWithMe = class(`give me`)
	thirdParty = class(`from/they/their/he/she/email/inbox/automatically`)
)

// futureAt returns the form that begins at ws[i], and the words that say what the agent will do.
func futureAt(ws words, i int) (form, words) {
	here := ws[i:]
	if n := firstPerson.Length(here); n > 0 {
		return will, here[n:].Past(adverb)
	}
	starts := i == 0 || joint.Has(ws[i-1])
	switch {
	case fromMe.Begins(here):
		return arrival, here
	case !starts:
	case here[0] == "will" && speaksOfSelf(ws[:i], here[1:].Past(adverb)):
		return will, here[1:].Past(adverb)
	case here[0] == "going" && here.Word(1) == "to" && len(ws[:i].Past(opener)) == 0:
		return letMe, here[2:].Past(adverb)
	case here[0] == "let" && here.Word(1) == "me" && here.Word(2) != "know":
		return letMe, here[2:].Past(adverb)
	case due.Begins(here) && !thirdParty.In(ws) && when.Of(here) != When{}:
		return arrival, here
	case forthcoming.Begins(here) && (i == 0 || pause.Has(ws[i-1])),
		returning.Begins(here) && speaksOfSelf(ws[:i], nil) && when.Of(here.Until(pause)) != When{}:
		return arrival, here
	case bearWithMe.Begins(here) && when.Of(here.Until(joint)).Seconds > 0 && !slices.Contains(here, "your"):
		return letMe, here
	}
	return noForm, nil
}

// speaksOfSelf reports whether the agent is the implied subject of a verb that comes after lead. It is in "Looking into it,
// will report", but not in "The job runs and will report".
func speaksOfSelf(lead, act words) bool {
	if subject.Begins(act) {
		return false // "Will you ..."
	}
	lead = lead.Past(opener)
	if len(lead) == 0 {
		// "Will" is also a name, and notes drop other subjects too: "Will arrive on Monday."
		return act == nil || reportBack.Begins(act) || work.Begins(act) || act.Word(0) == "do"
	}
	if pause.Has(lead[len(lead)-1]) && reportBack.Begins(act) {
		return true
	}
	for len(lead) > 0 && joint.Has(lead[len(lead)-1]) {
		lead = lead[:len(lead)-1]
	}
	clause := lead.Since(clauseBreak).Past(opener)
	first := clause.Word(0)
	return selfAtWork.Begins(clause) || (strings.HasSuffix(first, "ing") || strings.HasSuffix(first, "ed")) && !otherClause.In(clause)
}

var clauseBreak = class(`,/:/so/but | and the/it/they`)
