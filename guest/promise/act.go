package promise

// What the agent says it will do decides how much more evidence a promise needs.
var (
	// reportBack can only happen in a later message, so it needs no time.
	reportBack = class(`get/come/circle/report/check/loop/write/be/ping/message/swing back | be right back | get * back to you | follow up | be in touch |
		let you know | keep you posted/updated/informed/apprised | keep you in the loop | keep you up to date | touch base | reach out |
		ping/notify/update/alert/remind/nudge/message/text/email/dm/poke/buzz/pester/nag you | check in $/with/again/later/on | holler |
		drop/shoot/send/give you a/an * line/note/message/ping/shout/nudge/update/reminder/heads |
		send/post/share/provide a/an/the/my * update/results/findings/outcome | send/post/share/provide updates/results/findings |
		tell/show you what/how * find/found/works/goes/went/say/says/learn/turns | report $/here/what/on/when/once/the | return with |
		update/confirm/post/ping/reply/shout $/here/when/once`)

	// work takes tools or time. With nothing after it in the reply, it is still to be done.
	work = class(`look/dig/dive into/in | take a/another * look/pass/stab/crack | have a/another look | investigate/research/retry/rerun/recheck/monitor |
		check/verify/test/run/fix/send/forward/review/watch/track/chase/fetch/pull/grab/search/scan/deploy/push/restart/rebuild/upload/download |
		prepare/compile/draft/book/order/install/migrate/debug/reproduce/patch/merge/submit/share/post/email/confirm/update/resend |
		double check | re run/check/try/test | try again | work on/through | get started/going | get on/to it/that/this/work | get right on |
		get * done/fixed/sorted/ready/over | start/begin on/working/digging/now | find out | figure * out | sort * out | put * together | write * up |
		take care | handle it/that/this | do it/that/this/so | keep/continue trying/looking/digging/working/watching/monitoring/checking/an/polling |
		have * ready/done/finished | kick * off | set * up | look * up | go through`)

	// inert is no act that could be owed: a state, an attitude, forbearance, or a remark on the reply itself.
	inert = class(`not/never/no/only/probably/likely/maybe/possibly/always/usually/often/sometimes/generally/gladly/happily/rarely |
		be/need/want/admit/assume/bet/guess/say/grant/concede/confess/agree/trust/believe/hope/miss/know/forget/lose/remember/recall |
		stop/skip/spare/avoid/refrain/ignore/wait/hold/stay/stick/stand/use/treat/consider/count/keep/leave/let/defer/refer/default/respect/pass/pretend/interpret |
		have to/no | have you know | go with/by/easy | take that/it/this as | take your/the word/blame/compliment/hint | bear | see/catch you | talk/speak to you |
		make a note | make a mental | note | call you/it/that/this _ $ | call it | start/begin with/by/fresh | give you that/credit/space | drop it/that/the |
		focus/answer/respond/reply/write/speak in | level with | cross my | root | think of | put it this/simply/bluntly | do better | shut/quit/back`)
	// active are the exceptions to inert.
	active = class(`be back/in | be right back | be checking/sending/watching/monitoring/posting/working/running/following/keeping/looking/reviewing/done/finished |
		keep you/an/at/tabs/watch/trying/looking/digging/working/watching/monitoring/checking/polling/retrying/going | let you know | let it/that/this/the * run/finish |
		leave you/a * note/summary/message | stay on it/this | wait * and/then | wait * , then | stop/pause the/it * at/in | pass it/that/this/them/the * on/along |
		start/begin with/by * and | answer/respond/reply/write in _ minutes/hours`)

	// inThisReply points at what the reply itself delivers.
	inThisReply = class(`below/above/briefly/follows | here is/are/goes | right here | step by step | walk you through | in this reply/message/answer`)

	habit = class(`always/whenever/anytime/henceforth | from now/here on | going/moving forward | in future | in the future | for future |
		next/each/every/any time | by default | as needed | as a rule | from today/tomorrow on/onwards | as usual | as we go | for the rest of`)
	recurring = class(`every/each | daily/weekly/hourly/nightly`)
)

func isInert(act words) bool { return len(act) == 0 || inert.begins(act) && !active.begins(act) }

// reportsBack reports whether any of the verbs joined in act is one of reporting back.
func reportsBack(act words) bool {
	for i := range act {
		if (i == 0 || joint.has(act[i-1])) && reportBack.begins(act[i:].past(adverb)) {
			return true
		}
	}
	return false
}
