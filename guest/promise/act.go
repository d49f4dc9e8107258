package promise

import (
	"kept/guest/internal/prose"
	"kept/guest/when"
)

// What the agent says it will do decides how much more evidence a promise needs.
var (
	// reportBack can only happen in a later message, so it needs no time.
	reportBack = class(`get/come/circle/report/check/loop/write/be/ping/message/swing back | be right back | get * back to you |
		follow up | be in touch | let you know | keep you posted/updated/informed/apprised | keep you in the loop |
		keep you up to date | touch base | reach out |
		ping/notify/update/alert/remind/nudge/message/text/email/dm/poke/buzz/pester/nag/bug/inform/brief you |
		check in $/with/again/later/on | holler |
		drop/shoot/send/give you a/an * line/note/message/ping/shout/nudge/update/reminder/heads |
		send/post/share/provide a/an/the/my * update/results/findings/outcome |
		send/post/share/provide/relay/bring/report/deliver/forward/pass/summarize/summarise * updates/results/result/findings/outcome/verdict/progress |
		report/relay the/any/its/their/whatever/everything/each/them/it/you/progress | tell/show/give you the/its/their * when/once/as/after |
		tell you when/once/as/whether/either | tell you if/who/which | show you the diff/result/results | pass along | post/paste * again/when/once/as |
		tell/show you what/how * find/found/works/goes/went/say/says/learn/turns | report $/here/what/on/when/once/the |
		return with | update/confirm/post/ping/reply/shout $/here/when/once`)

	// work takes tools or time. With nothing after it in the reply, it is still to be done.
	work = class(`look/dig/dive into/in | take a/another * look/pass/stab/crack | have a/another look |
		investigate/research/retry/rerun/recheck/monitor |
		check/verify/test/run/fix/send/forward/review/watch/track/chase/fetch/pull/grab/search/scan/deploy/push |
		restart/rebuild/upload/download |
		prepare/compile/draft/book/order/install/migrate/debug/reproduce/patch/merge/submit/share/post/email |
		confirm/update/resend/summarize/summarise/deliver/finish/escalate/publish/rework/redo/rewrite/revise | contact |
		double check | re run/check/try/test | try again | work on/through/out | get started/going |
		get on/to it/that/this/work | get right on | get * done/fixed/sorted/ready/over | start/begin on/working/digging/now |
		find out | figure * out | sort * out | put * together | write * up | take care | get it/that/this/those for/to you |
		handle it/that/this | do it/that/this/so $/now/right/and/for | do a/some/another |
		keep/continue trying/looking/digging/working/watching/monitoring/checking/an/polling | continue/carry with/on |
		have * ready/done/finished | kick * off | set * up | look * up | go through | give me`)

	// deed is any other action that can be promised, if a time shows that it comes later. Only listed verbs count, because most
	// verbs are not work: "I'll miss you tomorrow".
	deed = class(`rebook/nudge/zip/add/analyse/analyze/announce/answer/apply/archive/arrange/ask/assemble/attach/audit/begin/bring/build |
		bump/buy/call/cancel/clean/clear/close/collect/comb/come/commit/compare/complete/consolidate/continue |
		convert/copy/crawl/create/crunch/cut/delete/diagnose/dig/disable/do/draw/drop/edit/enable/evaluate |
		examine/explore/export/extract/file/fill/finalise/finalize/find/flag/follow/format/gather/generate/get |
		give/go/hand/handle/hit/implement/import/index/inspect/interrupt/invite/kick/knock/label/launch/load/lock |
		log/look/make/measure/mention/move/open/organise/organize/outline/paste/pay/phone/pick/ping/place/plan |
		poll/present/print/process/produce/prompt/proofread/prune/publish/purge/put/query/queue/quiz/raise/re |
		reach/read/reassess/reboot/recap/reconcile/record/refactor/refine/refresh/regenerate/relay/release/reload |
		remove/render/renew/reorder/repeat/replace/reply/report/request/reschedule/reserve/resolve/respond |
		restore/resume/resurface/return/revert/revisit/ring/roll/rotate/sample/save/schedule/scrape/set/ship/show |
		sketch/snooze/sort/start/study/surface/swap/switch/sync/tackle/take/tell/tidy/transcribe/transfer |
		translate/triage/trigger/troubleshoot/try/turn/unlock/upgrade/validate/wake/warn/work/wrap/write | carry on |
		have another/news/a/an/the/it/that/this/them/those/these/something/everything/your/more/results/answers/numbers |
		see what/if/whether/how/where`)
	// remark uses a verb of telling for what is being told right now: "I'll remind you that it is Friday".
	remark = class(`remind/tell/warn you that | add/mention/report/flag/stress/repeat that the/this/it/you/your/there/i |
		mention/add * is/are | tell you what $ | get/come/circle back to the/your/my/business | look forward |
		follow up with a/one question | ask again/you $ | let you know that | give it a _ out |
		make this/it quick/short/brief/simple | save you | put it another/differently | take the/your _ question/point`)
	// completion is an event that ends a piece of work, after which any verb is a deed.
	completion = class(`when/once/after * done/finish/finishes/finished/ready/complete/completes/in/back/arrives/lands`)
	// manner says how the agent will behave in general, and promises no one thing: "I'll check more carefully".
	manner = class(`more/less often/carefully/closely/frequently/thoroughly | only/instead/sparingly/accordingly | first $ |
		anything $ | any | before making/doing/sending/deleting/changing/touching/running/acting/taking/booking/buying/i`)

	// hedged denies, doubts or generalises all that follows: "I'll probably send it".
	hedged = class(`not/never/no/only/probably/likely/maybe/possibly/always/usually/often/sometimes/generally/gladly/happily |
		rarely/hopefully`)
	// inert is verbs that promise no work: a state ("I'll be here"), an attitude ("I'll admit"), not acting ("I'll wait"), or a
	// remark on the reply itself.
	inert = class(`be/need/want/admit/assume/bet/guess/say/grant/concede/confess/agree/trust/believe/hope/miss/know/forget |
		lose/remember/recall |
		stop/skip/spare/avoid/refrain/ignore/wait/hold/stay/stick/stand/use/treat/consider/count/keep/leave/let |
		defer/refer/default/respect/pass/pretend/interpret | have to/no | have you know | go with/by/easy |
		take that/it/this as | take your/the word/blame/compliment/hint | bear | see/catch you | talk/speak to you |
		make a note | make a mental | note | call you/it/that/this _ $ | call it | start/begin with/by/fresh |
		give you that/credit/space | drop it/that $ | drop the subject/topic/emoji/emojis/jokes | mark/pencil |
		put you/it/that down | focus/answer/respond/reply/write/speak in | level with | cross my | root | think of |
		put it this/simply/bluntly | do better | shut/quit/back | get out/off`)
	// active are the exceptions to inert.
	active = class(`be back/in | be right back |
		be checking/sending/watching/monitoring/posting/working/running/following/keeping/looking/reviewing/done/finished |
		keep you/an/at/tabs/watch/trying/looking/digging/working/watching/monitoring/checking/polling/retrying/going |
		let you know | let it/that/this/the * run/finish/settle | leave you/a * note/summary/message | stay on it/this |
		wait * and/then | wait * , then | stop/pause the/it * at/in | pass it/that/this/them/the * on/along | pass along |
		start/begin with/by * and | answer/respond/reply/write in _ minutes/hours`)

	// patient is inert, but leads up to an act: "I'll let it run and then check".
	patient = class(`let/leave/wait`)

	// inThisReply points at what the reply itself delivers.
	inThisReply = class(`below/above/briefly/follows | here is/are/goes | right here | step by step | walk you through |
		in this reply/message/answer`)

	// furtherDown is later in the text, not later in time.
	furtherDown = class(`later/further in/on this/the doc/document/guide/answer/reply/section/post/list`)

	habit = class(`always/whenever/anytime/henceforth | from now/here on | going/moving forward | in future | in the future |
		for future | next/each/every/any time | before/after/for/with/on/in every/each | by default | as needed | as a rule |
		from today/tomorrow on/onwards | as usual | as we go | for the rest of`)
	recurring = class(`every/each/daily/nightly/weekly/hourly | on weekdays/mondays/fridays/sundays/weekends`)
	// anyTime is an event that may come again and again, and procedure opens an account of how things work.
	anyTime   = class(`when/once/after a/an/someone/somebody/anyone/something/anything/new/people/users`)
	procedure = class(`how it/this/that/i works/work | how it/this/that will/would work/go | the/my routine/workflow/process/procedure/flow is/: |
		what happens/would`)
)

// isPromisable reports whether act is work that can be promised: its first verb is an action, or "and" joins one that is. "Wait" is
// not, but "wait and then check" is.
func isPromisable(act words) bool {
	if hedged.Begins(act) || remark.Begins(act) {
		return false
	}
	if active.Begins(act) || !inert.Begins(act) && isAct(act) {
		return true
	}
	joined := act.From(len(act.Until(joint)))
	return does(joined, reportBack) || (!inert.Begins(act) || patient.Begins(act)) && does(joined, work) ||
		patient.Begins(act) && does(joined, deed)
}

func isAct(act words) bool {
	return reportBack.Begins(act) || work.Begins(act) || deed.Begins(act) ||
		act.Word(0) != "have" && (completion.In(act) || when.Of(act.Until(pause)).Seconds > 0)
}

// does reports whether any of the verbs joined in act is of the given class.
func does(act words, verbs prose.Phrases) bool {
	for i := range act {
		if (i == 0 || joint.Has(act[i-1])) && verbs.Begins(act[i:].Past(adverb)) {
			return true
		}
	}
	return false
}
