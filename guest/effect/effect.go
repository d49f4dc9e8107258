// Package effect classes a tool call by one fixed word, from the tool's name and a shell command's syntax. The word is
// all that is recorded of what the call does.
package effect

import (
	"slices"
	"strings"
	"unicode"
)

// Effect is what a call does to the world.
type Effect string

// The effects.
const (
	Looks     Effect = "looks" // thinking and calculating too
	Writes    Effect = "writes"
	Sends     Effect = "sends"
	Tests     Effect = "tests"
	Schedules Effect = "schedules"
	Other     Effect = "other"
)

// Known reports whether e is one of the effects.
func (e Effect) Known() bool {
	return slices.Contains([]Effect{Looks, Writes, Sends, Tests, Schedules, Other}, e)
}

// Class is all that is read of one call.
type Class struct {
	Effect Effect
	// Hidden says that a shell's exit status is not that of the command that has the effect.
	Hidden bool
	// Final says that the call sends, pays or deletes, and so must not be repeated on a guess.
	Final bool
}

// table maps each word of a list to the list's effect.
func table(lists map[Effect]string) map[string]Effect {
	effects := map[string]Effect{}
	for effect, list := range lists {
		for word := range strings.FieldsSeq(list) {
			effects[word] = effect
		}
	}
	return effects
}

// verbs is the words by which tools, their actions and the subcommands of programs say what they do.
var verbs = table(map[Effect]string{
	Looks: `read get list ls search fetch find view show status think calculate calc compute query lookup look grep glob history describe
		inspect snapshot screenshot poll log logs diff info help count preview browse explore recall retrieve runs tabs ps version
		cat blame whoami top stats summarize analyze check`,
	Writes: `write edit patch save create update delete add remove rm set append insert put upsert modify rename move mv copy cp replace
		store commit mkdir`,
	Sends:     `send sendmail reply notify post publish forward broadcast tweet comment`,
	Tests:     `test tests pytest lint vet typecheck`,
	Schedules: `schedule remind`,
	Other: `run exec execute cancel book pay buy purchase refund transfer deploy install start stop restart kill submit order
		merge push spawn generate act click`,
})

var finalVerbs = strings.Fields(`delete remove rm rmdir unlink shred drop purge destroy pay payment buy purchase refund transfer charge order`)

// nouns gives the effect of a tool whose name and action hold no verb.
var nouns = table(map[Effect]string{
	Looks: `image pdf thinking sequentialthinking calculator weather`, Sends: `message email mail sms tts`, Schedules: `automations cron reminder`,
})

// OfTool classes a call of a tool that is no shell. action is its argument of that name, if it has one.
func OfTool(name, action string) Class {
	if at := strings.LastIndex(name, "__"); at >= 0 { // the server's name says nothing of the call
		name = name[at+2:]
	}
	class := ofWords(append(split(action), split(name)...))
	if class.Effect != Looks && slices.ContainsFunc(split(name), func(word string) bool { return nouns[word] == Schedules }) {
		return Class{Effect: Schedules}
	}
	return class
}

// ofWords goes by the first verb, and failing that by the first noun.
func ofWords(words []string) Class {
	for _, known := range []map[string]Effect{verbs, nouns} {
		for _, word := range words {
			if effect := known[word]; effect != "" {
				return Class{Effect: effect, Final: effect == Sends || slices.Contains(finalVerbs, word)}
			}
		}
	}
	return Class{Effect: Other, Final: slices.ContainsFunc(words, func(word string) bool { return slices.Contains(finalVerbs, word) })}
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
