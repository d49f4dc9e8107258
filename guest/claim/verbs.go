package claim

import "kept/guest/effect"

// Verbs, as participles or in the past, by the effect of the call that does them.
var (
	sending    = class(`sent/emailed/mailed/texted/messaged/forwarded/resent/replied/notified/dmed/tweeted/pinged | e mailed | re sent`)
	handingOn  = class(`delegated/escalated/assigned/queued/handed/filed/submitted | passed * on/along`)
	saving     = class(`saved/stored | written/wrote * to/into/down`)
	testing    = class(`tested/retested | ran/run/reran/rerun * tests/test/suite`)
	scheduling = class(`scheduled/rescheduled`)
	editing    = class(`updated/added/created/changed/edited/removed/deleted/fixed/renamed/moved/copied/replaced/modified/patched/appended/logged |
		recorded/written/wrote/rewritten/rewrote/corrected/adjusted/implemented/refactored/committed/cleared/cleaned/exported/generated/set |
		made/put/reset/marked/revised/switched/configured/enabled/disabled`)
	acting = class(`booked/rebooked/cancelled/canceled/paid/refunded/ordered/submitted/deployed/installed/uninstalled/restarted/rebooted/pushed/merged |
		published/posted/uploaded/downloaded/archived/transferred/issued/processed/applied/filed/reserved/registered/upgraded/downgraded/restored |
		reverted/shared/invited/assigned/closed/placed/built/rebuilt/synced/imported/migrated/renewed/revoked/rotated/unsubscribed/bought/sold |
		completed/done/stopped/killed/locked/unlocked/charged/credited | turned/switched on/off | turned * on/off | backed up | shut down | taken care`)
	// worldly is verbs for things that happen without the agent: "Your parcel has been shipped".
	worldly = class(`delayed/shipped/delivered/released/announced/reported/discontinued/deprecated/postponed/suspended/affected/known/located |
		sold/closed/built/made/scheduled/set/done/used/changed/moved/stopped/killed/declined/expired/approved/diverted/adopted/criticized/linked/shown`)
)

// Things, by what is done with them.
var (
	mail     = class(`mail/email/emails/message/messages/text/sms/invite/invites/invitation/reply/note/invoice/newsletter/notification/letter/report`)
	reminder = class(`reminder/reminders/alarm/timer/cron/automation/job`)
	file     = class(`file/files/note/notes/memory/document/report/changes/config/draft`)
	plan     = class(`plan/plans/goal/checklist/progress/suggestion`)
	// text is things that a reply can itself contain, and conduct is statements of how the agent will talk.
	text = class(`draft/version/text/paragraph/sentence/wording/poem/story/list/table/summary/outline/plan/itinerary/letter/email/message/intro |
		code/function/snippet/script/query/example/recipe/tone/it/them/few/some/changes/translation/bio/post/caption/section/line`)
	conduct = class(`i will be/use/keep/call/stop/answer/reply/stick/speak/write | from now on | going forward | no more | it is $`)
)

// ofVerb reads the verb that ws begins with. clause is all the words around it, and own says that the agent is clearly the doer.
// A verb that is not listed makes no claim, because many need no tool: "I've authenticated your account".
func ofVerb(ws, clause words, own bool) (Claim, bool) {
	switch {
	case idiom.Begins(ws):
	case sending.Begins(ws):
		return Claim{Effect: effect.Sends}, true
	case handingOn.Begins(ws) && (own || acting.Begins(ws)):
		return Claim{Effect: effect.Sends, Loose: true}, true
	case testing.Begins(ws):
		return Claim{Effect: effect.Tests, Attempt: !wentWell.In(clause)}, true
	case reminder.In(clause) && (scheduling.Begins(ws) || editing.Begins(ws)):
		return Claim{Effect: effect.Schedules}, true
	case saving.Begins(ws):
		return Claim{Effect: effect.Writes}, true
	case editing.Begins(ws) || scheduling.Begins(ws):
		return Claim{Effect: effect.Writes, Loose: true}, true
	case acting.Begins(ws):
		return Claim{Effect: effect.Other}, true
	}
	return Claim{}, false
}

// wentWell turns "I ran the tests" into a claim that they passed.
var wentWell = class(`pass/passes/passed/passing/green/successfully`)

// idiom is phrases that use a verb of action and claim none: "I made a mistake".
var idiom = class(`made a/an/the * mistake/error/note/assumption/point/typo/guess | made sure/that/it $/up/sound/clear | put together/it | put * together |
	changed my | saved you/us | set out/aside | done some/a/my/the * research/digging/best/math/search | done so/this/that before | moved on |
	added context/detail/confusion | created confusion | ran/run into/out | wrote/written you/a/an/this/that/it/one/two/three | stopped short`)

// ownThing reports whether a verb and its subject are what only the agent would say of its own work: "the mail is sent".
func ownThing(verb, subject words) bool {
	return sending.Begins(verb) && (mail.In(subject) || subject.Word(0) == "it") || saving.Begins(verb) && (file.In(subject) || subject.Word(0) == "it") ||
		reminder.In(subject) && subject[len(subject)-1] != "job" && (verb.Word(0) == "set" || scheduling.Begins(verb) || verb.Word(0) == "created")
}
