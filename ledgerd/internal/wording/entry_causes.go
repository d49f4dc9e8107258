package wording

import (
	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// phrasesByCause has the words for an entry whose cause says more than its kind. A cause that is not here is given by
// its name, in the phrase of its kind.
var phrasesByCause = map[entry.Kind]map[string]string{
	entry.Opened: {
		entry.CauseDenied: "{obligor} owes it again after a denial, due {due}",
		entry.CausePutOff: "{actor} put the reminder off; it is due {due}",
	},
	entry.Unfinished: {
		string(observed.NoAnswer):    "its turn said nothing, so an answer is still owed",
		string(observed.NoResult):    "its turn left the answer to a job, so a result is still owed",
		string(observed.Interrupted): "a restart ended its turn, so an answer is still owed",
		string(observed.StepsLeft):   "its turn left steps of its plan, so those are still owed",
		string(observed.PartLeft):    "the reader found that a part was left out, so that is still owed",
	},
	entry.ReplyDelivered: {
		observed.ToldOfFailure:      "the gateway told the person that there is no answer",
		observed.SentMedia:          "the gateway sent what a tool had made",
		string(observed.SendFailed): "the reply could not be sent, so Kept sends it again",
	},
	entry.Excerpt: {entry.CausePart: "this part of the request was left out"},
	entry.Extended: {
		entry.CausePlan:     "its plan has moved on, and the rest is due {due}",
		entry.CauseRestart:  "the gateway may still take it up after its restart, so it is now due {due}",
		entry.CauseOperator: "{actor} moved the deadline; it is now due {due}",
		entry.CauseMember:   "{actor} moved the deadline; it is now due {due}",
		entry.CausePromise:  "{actor} promised it for later; it is now due {due}",
		entry.CauseTurn:     "its turn is still at work, so it is now due {due}",
		entry.CauseDowntime: "Kept was not running, so it is now due {due}",
		entry.CauseVote:     "a question to other agents is open, so it is now due {due}",
	},
	entry.GraceExtended: {
		entry.CauseTurn:     "the agent is still at work, so it does not expire yet",
		entry.CauseDowntime: "Kept was not running, so it does not expire yet",
	},
	entry.Failed: {
		observed.ToldOfFailure:      "it failed, and the gateway has told the person",
		string(observed.NoAnswer):   "it failed, as this chat's messages keep going unanswered",
		string(observed.SendFailed): "it failed, as the answer could not be sent again either",
		entry.CauseSaid:             "{actor} said that it could not do it",
		entry.CauseAdmitted:         "{actor} said in its reply that it was not done",
		entry.CauseRetracted:        "{actor} took its claim back",
		entry.CauseTurn:             "it failed, as its turn ended in an error",
		entry.CauseRestart:          "it failed, as the gateway restarted before the person had an answer",
		entry.CauseJob:              "it failed, as its job did",
	},
	entry.Cancelled: {
		entry.CauseTakenOver:  "it was cancelled, as a later turn or request deals with it",
		entry.CauseStopped:    "it was cancelled, as the person stopped the agent or began afresh",
		entry.CauseOperator:   "{actor} cancelled it",
		entry.CauseMember:     "{actor} cancelled it",
		entry.CauseWithdrawn:  "{actor} said that it is no longer wanted",
		entry.CauseTurn:       "it was cancelled, as its turn was stopped",
		entry.CauseUnanswered: "it was cancelled, as its question got no answer",
		entry.CauseUnneeded:   "it was cancelled, as it is no longer needed",
		entry.CauseRemoved:    "it was cancelled, as its job was removed",
	},
	entry.Expired: {
		entry.CauseReminded: "it expired, and Kept gives the reminder itself",
		entry.CauseSilence:  "it expired, as its turn went silent",
		entry.CauseStalled:  "it expired, as the agent only put it off, twice in a row",
		entry.CauseUnsure:   "it stays unsettled, as the agent cannot tell whether it is true",
		entry.CauseLapsed:   "it expired, as the agent had nothing to say of it",
	},
	entry.Judged: {
		entry.CauseUnconfirmed: "what followed casts doubt on the done, so it does not count as kept",
		entry.CauseStands:      "it has been confirmed after all, so it counts as kept",
		entry.CauseReply:       "the reply reached the person, so the verdict is {verdict}",
	},
	entry.WakeEnded: {entry.CauseStalled: "{actor} did no work, and only put it off"},
	entry.Status: {
		entry.CauseLate:     "it was done after all, though it had expired",
		entry.CauseDelivery: "{actor} sent a message that closes nothing",
	},
	entry.Dismissed:    {entry.CauseAskedAgain: "{actor} asked for it again"},
	entry.GateApproved: {entry.CausePassed: "gate {gate} lets it through"},
	entry.GateDenied: {
		entry.CauseCheck:    "gate {gate} gives the work back, as its check failed",
		entry.CauseRejected: "gate {gate} gives the work back, as a reviewer rejected it",
	},
	entry.GateReferred: {
		entry.CauseCheck:      "gate {gate} needs a person, as its check has failed again",
		entry.CauseRejected:   "gate {gate} needs a person, as a reviewer has rejected it again",
		entry.CauseUnchecked:  "gate {gate} needs a person, as its check could not run",
		entry.CauseUnreviewed: "gate {gate} needs a person, as too few reviewers answered",
	},
	entry.VoteMissed: {entry.CauseSilence: "{obligor} gave no answer in time"},
	entry.WakeSent: {
		string(entry.WakeDue):       "Kept wakes {obligor}, as the work is due",
		string(entry.WakeNew):       "Kept wakes {obligor} for the new work",
		string(entry.WakeDenied):    "Kept wakes {obligor}, as its done was denied",
		string(entry.WakeAnswered):  "Kept wakes {obligor} with the answer",
		string(entry.WakeJob):       "Kept wakes {obligor}, as its job has not done the work",
		string(entry.WakeChallenge): "Kept wakes {obligor} to check its claim",
		string(entry.WakeVote):      "Kept wakes {obligor} for its answer",
		string(entry.WakeRelay):     "Kept wakes {obligor} to tell the person",
	},
	entry.WakeHeld: {entry.CauseQuiet: "its wake-up waits for the end of quiet hours"},
	entry.WakeDropped: {
		entry.CauseUnneeded: "the wake-up is no longer needed",
		entry.CauseLost:     "the gateway lost the wake-up",
		entry.CauseSilence:  "the wake-up went silent",
	},
}
