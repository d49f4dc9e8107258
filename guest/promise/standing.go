package promise

import "slices"

// Standing is what a reply says of work that was due, where it plainly does not give the result.
type Standing uint8

// The standings. A reply that may hold the result has none.
const (
	CouldNot   Standing = iota + 1 // it says that the agent could not do the work
	Unfinished                     // it says that the work is still going on
	Asks                           // it only asks the person something
)

// opening is how many sentences may say it. Past them, a reply is giving its result.
const opening = 2

var (
	unable = class(`i/we could/can/did not manage/get/do/finish/complete/run/reach/access/send/make/open/fetch/check |
		i/we could/can not * $ | i/we was/were/am not able | i/we have not been able | i/we was/were/am unable |
		i/we failed to | unable to | i/we never got`)
	// foundNothing is a result, though it is worded as a failure.
	foundNothing = class(`not find/see/spot/detect/reproduce/wait/believe | to find/see/spot/detect/reproduce any/anything`)
	// recovers turns from a setback to what was done all the same.
	recovers = class(`but/so/instead/however/anyway | here is/are`)
	underway = class(`still at/on it | still working/running/waiting/looking/checking/going/digging/building | still in progress |
		not done/ready/finished/there yet | not quite done/ready/finished | need more/longer | need a/another * longer/time/minutes`)
	// preamble leads up to a question without answering anything.
	preamble = class(`sorry/apologies/quick/before/first/one | i need | i am not sure | i do not know/have | to do/finish/book`)
)

// ReadStanding reads a wake-up's reply that names no ending. A result outranks a question or an offer, so it
// prefers no answer to a wrong one.
func ReadStanding(reply string) Standing {
	all := slices.DeleteFunc(readSentences(reply), func(s sentence) bool { return len(s.words) == 0 })
	if len(all) == 0 || len(all) > 2*opening || slices.ContainsFunc(all, func(s sentence) bool { return s.introduces }) {
		return 0
	}
	for i, s := range all[:min(len(all), opening)] {
		switch at := unable.index(s.words); {
		case underway.in(s.words) && (i == 0 || preamble.begins(all[0].words)):
			return Unfinished
		case at >= 0 && !foundNothing.in(s.words) && !recovers.in(s.words[at:]) && (i == 0 || preamble.begins(all[0].words)):
			return CouldNot
		}
	}
	asks := func(s sentence) bool { return s.words[len(s.words)-1] == "?" }
	answers := func(s sentence) bool { return !asks(s) && !preamble.begins(s.words) }
	if slices.ContainsFunc(all, asks) && !slices.ContainsFunc(all, answers) && !remindsOrTells(all) {
		return Asks
	}
	return 0
}

// remindsOrTells reports whether a question has something before it in its own sentence: "Reminder: done yet?"
func remindsOrTells(all []sentence) bool {
	return slices.ContainsFunc(all, func(s sentence) bool {
		return slices.Contains(s.words, ":") && !preamble.begins(s.words)
	})
}
