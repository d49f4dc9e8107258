package effect

import (
	"slices"
	"strings"
	"unicode"
)

// This file guesses what a call does from the words of its name: gmail__send_email, `gh pr view`.

// table maps each word of a list to the list's class.
func table(lists map[Class]string) map[string]Class {
	classes := map[string]Class{}
	for class, list := range lists {
		for word := range strings.FieldsSeq(list) {
			classes[word] = class
		}
	}
	return classes
}

// verbs is the words by which tools, their actions and the subcommands of programs say what they do.
var verbs = table(map[Class]string{
	look: `read get list ls search fetch find show think calculate calc compute lookup look grep glob describe inspect browse explore recall
		retrieve cat blame whoami summarize analyze navigate`,
	change: `write edit patch save create update delete add remove rm set append insert put upsert modify rename move mv copy cp replace
		store commit mkdir mark clear drop purge`,
	send:     `send sendmail reply notify post publish forward broadcast tweet comment`,
	schedule: `schedule remind`,
	deed:     `cancel book reserve pay buy purchase refund charge transfer deploy start stop restart kill submit merge push apply upload invite archive`,
	unknown:  `run exec execute call invoke trigger spawn generate act click install approve subscribe unsubscribe destroy`,
})

// looksIfFirst is words that are also nouns. They say that a call looks only at the start of its name: check_stock,
// and not reset_status.
var looksIfFirst = strings.Fields(`view status query history snapshot screenshot logs diff info help count preview runs tabs ps version top stats check checks`)

// looksAlone is names that say so only with no other word: log, and not log_expense.
var looksAlone = strings.Fields(`log poll thinking sequentialthinking calculator weather`)

// deals is what makes a write a deed: create_refund, update_reservation.
var deals = strings.Fields(`refund payment charge transfer payout order reservation booking deployment`)

// ofWords goes by the first verb of a name.
func ofWords(words []string) Class {
	at := slices.IndexFunc(words, func(word string) bool { return verbs[word] != Class{} })
	switch {
	case len(words) == 0:
		return unknown
	case slices.Contains(looksIfFirst, words[0]), len(words) == 1 && slices.Contains(looksAlone, words[0]):
		return ofLook(words)
	case at < 0:
		return unknown
	}
	switch class := verbs[words[at]]; {
	case class == look && at > 0 && slices.Contains([]string{"as", "to", "from"}, words[at-1]): // flag_as_read
		return unknown
	case class == look:
		return ofLook(words[at:])
	case class != unknown && hasAny(words, "automations", "cron", "reminder"):
		return schedule
	case class == change && hasAny(words, deals...):
		return deed
	default:
		return class
	}
}

// ofLook classes a name that begins as a look. It may go on to more: find_and_replace, list_delete, check_in.
func ofLook(words []string) Class {
	checksIn := len(words) > 1 && words[0] == "check" && hasAny(words[1:2], "in", "out", "off")
	if checksIn || hasAny(words, "and", "or", "then", "add", "create", "update", "delete", "remove", "replace", "send") {
		return unknown
	}
	return look
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// split cuts a name in snake case or camel case into its words, in lower case.
func split(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
