package promise

import (
	"strings"

	"kept/guest/when"
)

var (
	// unreal, before the future form, makes it reported, doubted, denied or supposed: "maybe I'll send it".
	unreal = class(`said/says/wrote/writes/replied/replies/told/tells/reads/means/mentioned/quote/claimed/promised/answered |
		texted | think/doubt/guess/suppose/imagine/pretend/assume/maybe/perhaps/hopefully/whether/unlikely/ideally/normally |
		usually/typically | not * promise/guarantee/say/sure/mean/claim/expect/tell | no guarantee/promise/way/chance |
		like/phrase/saying/example/say | tell him/her/them | what/how $ | is/was $ | that way | in that/which case |
		otherwise/else`)
	aboutLanguage = class(`in english/spanish/french/german/italian/portuguese/dutch/japanese/chinese | for example/instance | e g`)
	// attributed shows that the words before it are somebody else's: "I'll call back, she said".
	attributed = class(`according to | , says/said/wrote/writes | , he/she/they said/says/wrote/whispered/replied/added | is what`)
	asPromised = class(`as/like i/promised * said/promised/mentioned | as promised/mentioned | that said | looks/sounds/seems like`)

	condition = class(`if/unless/provided/assuming | as/so long as | in case | should you/it/anything/they/that/the/there/something |
		depending on | in the event`)
	// asksWhether are the verbs after which "if" is no condition.
	asksWhether = class(`see/check/ask/confirm/verify/test/even/out/determine`)

	// usersMove, after an event word, is something that only the user can bring about.
	usersMove = class(`you |
		your go/ok/okay/approval/confirmation/reply/answer/signal/word/sign/say/review/decision/green/input/call |
		i have/get/got/receive/see/hear * your/you |
		i have/get/know the/which/what * go/green/ok/okay/approval/details/address/password/credentials/key/token/access/code/dates |
		i have access/approval/permission/that/those | we | access/permission/approval/credentials is/are |
		the/that/those/it/they * is/are * pasted/provided/shared/granted/approved/confirmed/authorized/authorised/connected/paired/plugged/entered/chosen |
		it/they/those/that is/are here | your _ is/are in/added/set | i have/get/got/receive it/them/these/this $ | i have/get/receive the _ $ | i know $/which/what/where/who |
		approved/confirmed/asked/told/instructed/needed/provided/shared/pasted/granted/connected/authorized/paired $ | receiving/hearing * your/you`)
	// unnamedDoer is an event that may be the user's move or the agent's own work: "once verified", "when your account is linked".
	unnamedDoer = class(`once _ $ | when/once/after your * is/are`)
	// usersDay is something that the user does, but that only gives a time: "when you wake up".
	usersDay  = class(`you wake/land/can | you are up/awake | you get up`)
	onRequest = class(`with/on/at/pending/given your go/ok/okay/approval/confirmation/signal/word/permission/say/mark/command/green |
		on request | say the word | just ask/say/tell/send/give/need/confirm | just let me know | need you/your | subject to |
		only you can | confirmed/approved/signed/reviewed by you | wait/by for you/your | am waiting for/on you/your | hear/hearing * from you |
		whichever/whatever you`)

	request = class(`send/give/tell/share/paste/drop/pick/choose/reply/confirm/upload/forward/approve/say/ping/text/message |
		type/provide/attach/point/name |
		add/grant/log/sign/click/tap/enable/connect/plug/run/try/restart/open/put/set/leave/shoot/snap/take/hit |
		turn/flip/unlock/fill/bring/get/show/ask/answer/shout/holler/select/enter/scan/reconnect | let me know |
		can/could/would you | i need | i just/still/will need | all i need | you can/could/just/send/pick/tell | feel free`)
	// patience looks like a request, but asks nothing of the user: "give me a minute".
	patience = class(`give me/it * second/seconds/sec/moment/minute/minutes/min/mins/hour/hours/day/days/bit/while/few/until/till/time/m/h |
		leave it/that/this with/to me | get some rest/sleep | you can close/relax/go/leave/ignore/stop/sleep | take your time |
		take care | sign off | feel free to go/get/close/leave/relax/carry/ignore | i * need to | i need * minutes/hours/time/longer/hour |
		set/put/open/run/upload/message/reply/scan/restart/log/text/ping is/was/has/failed/started/sent/done/finished/in/running/queued`)
	offer = class(`want me | shall/should/may/can i | would you like | like me to | do you want | i could/can | happy to |
		if you * like/want/prefer`)
	goAhead = class(`shall/should/can/may i * proceed/start/ahead/begin/that/it $ | want me to * proceed/start/ahead/begin/that $ |
		ok/okay/good to proceed/go/start ? | sound/sounds good/ok/okay/right ? | that * work/ok/okay/alright ? | go ahead ? |
		proceed/deal/ok/okay ? | say the word | say go/yes/when | reply yes/go/ok | just need your/you/the | just confirm |
		waiting for/on your | give me the go/green | your call $`)
	// courtesy asks for nothing that the work needs, and forInput does.
	courtesy  = class(`let me know if | tell me if | feel free | no worries | anything else`)
	idleOffer = class(`let me know * need/want/like/have * anything/else/more/questions/changes | let me know how it/that | let me know what you think | just shout/holler`)
	forInput  = class(`tell/send/give me | send/drop/share/forward it/them/over/the/your/those | let me know which/what/when/where/your/the/who | i need |
		i just/still/will need | all i need | paste/pick/choose/confirm/approve/which/provide/upload/attach`)
	// prerequisite asks without a request, and alsoAsks turns to another matter.
	prerequisite = class(`i just/still/only/first need * from/your/you | before i can/start/do | to do that/this/so , i | first , i need | but i need/will`)
	alsoAsks     = class(`also/separately/unrelated/btw | by the way`)
	whQuestion   = class(`which/what/where/who/when | how many/much/long/often`)
	regardless   = class(`either way | meanwhile/meantime/regardless | in any case`)
	sequel       = class(`then/afterwards | after/with that | once that/done/i/it | from there`)
)

// conditional reports whether an "if" applies to the whole of act. It does not if it belongs to a second verb: "I'll check at
// noon and tell you if it's late".
func conditional(lead, act words) bool {
	if condition.In(lead) {
		return true
	}
	i := condition.Index(act)
	if i < 0 || asksWhether.Has(act.Word(i-1)) || act.Word(i-2) == "ask" || courtesy.In(act[:i+1]) {
		return false
	}
	return act.Word(i-1) == "," || act.Word(i+1) == "you" || !joint.In(act[:i])
}

// waitsForUser reports whether ws makes something wait for the user's move.
func waitsForUser(ws words) bool {
	for i := range ws {
		if n := when.Event.Length(ws[i:]); n > 0 && usersMove.Begins(ws[i+n:]) && !usersDay.Begins(ws[i+n:]) {
			return true
		}
	}
	return onRequest.In(ws) || opensWithUsersMove(ws)
}

// opensWithUsersMove takes an event with no doer for the user's, unless the sentence gives a time or reports on the agent's work.
func opensWithUsersMove(ws words) bool {
	return unnamedDoer.Begins(ws) && !completion.Begins(ws) && !reportBack.In(ws) && !when.Of(ws).Stated()
}

// asksOfUser reports whether a clause of ws asks the user for something.
func asksOfUser(ws words) bool {
	for i := range ws {
		if i == 0 || pause.Has(ws[i-1]) || ws[i-1] == "so" || ws[i-1] == "but" {
			if clause := ws[i:].Past(opener); request.Begins(clause) && !patience.Begins(clause) {
				return true
			}
		}
	}
	return false
}

// commands reports whether lead is the first half of "Do this, and I'll do that".
func commands(lead words) bool {
	last, clause := lead.Word(len(lead)-1), lead.Past(opener)
	return (last == "and" || last == "then") && (work.Begins(clause) || deed.Begins(clause)) &&
		!patience.Begins(clause) && !otherClause.In(clause) && !strings.HasSuffix(clause.Word(1), "ed") && !strings.HasSuffix(clause.Word(1), "ing")
}

// isUnreal reports whether lead shows that the words after it are not the agent's own promise, as "he said" and "maybe" do.
func isUnreal(lead words) bool {
	for len(lead) > 0 && pause.Has(lead[len(lead)-1]) {
		lead = lead[:len(lead)-1]
	}
	clause := lead.Since(newThought)
	last := clause.Word(len(clause) - 1)
	return unreal.In(clause) && !asPromised.In(clause) && last != "and" || aboutLanguage.In(lead)
}

var newThought = class(`,/so/but`)
