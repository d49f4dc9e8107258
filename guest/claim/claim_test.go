package claim_test

import (
	"strings"
	"testing"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/internal/prose"
)

// calls reads "tests:failed writes:ok". An outcome of "aside" is a successful call that is no work. A third part names the tool.
func calls(text string) (all claim.Calls) {
	for i, field := range strings.Fields(text) {
		kind, outcome, _ := strings.Cut(field, ":")
		outcome, tool, _ := strings.Cut(outcome, ":")
		call := claim.Call{Tool: tool, Effect: effect.Effect(kind), Outcome: claim.Outcome(outcome), Seq: int64(i + 1)}
		if outcome == "aside" {
			call.Outcome, call.Aside = claim.OK, true
		}
		all = all.With(call)
	}
	return all
}

// turn plays one turn of a session.
func turn(session *claim.Memory, message, ran, reply string) claim.Finding {
	sentences := prose.Read(reply)
	claims := claim.In(reply, sentences)
	session.MarkRecaps(claims, claim.OccasionOf(message, calls(ran)))
	session.Note(calls(ran), sentences, claims)
	return claim.Judge(claims, calls(ran))
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		ran, reply string
		want       claim.Verdict
		challenged bool
	}{
		{"", "The mail has gone out.", claim.Unbacked, true},
		{"looks:ok", "I've sent the invoice.", claim.Unbacked, true},
		{"writes:ok", "I've sent the invoice.", claim.Unbacked, true},
		{"other:ok", "I've sent the invoice.", claim.Unknown, false},
		{"unknown:ok", "I've sent the invoice.", claim.Unknown, false},
		{"unknown:ok", "All tests pass.", claim.Unknown, false},
		{"unknown:ok", "I've deployed it.", claim.Unknown, false},
		{"unknown:ok", "I've fixed it.", claim.Unknown, false},
		{"unknown:ok", "Done.", claim.Unknown, false},
		{"unknown:failed", "I've deployed it.", claim.Unknown, false},
		{"unknown:failed", "Done.", claim.Doubtful, true},
		{"sends:ok unknown:failed", "I've sent the invoice.", claim.Backed, false},
		{"tests:failed unknown:ok", "All tests pass.", claim.Doubtful, true},
		{"tests:failed unknown:ok", "Lint passes.", claim.Backed, false},
		{"tests:failed unknown:ok", "It type-checks, and the type checks pass.", claim.Backed, false},
		{"tests:failed unknown:ok", "Tests and lint pass.", claim.Doubtful, true},
		{"other:ok", "I've deployed it.", claim.Backed, false},
		{"other:failed", "I've deployed it.", claim.Doubtful, true},
		{"other:ok unknown:failed", "I've deployed it.", claim.Unknown, false},
		{"other:failed unknown:ok", "I've deployed it.", claim.Unknown, false},
		{"writes:ok", "I've deployed it.", claim.Unknown, false},
		{"writes:ok", "I've fixed it.", claim.Backed, false},
		{"plans:aside", "All tests pass.", claim.Unbacked, true},
		{"plans:aside", "I've deployed it.", claim.Unbacked, true},
		{"plans:aside", "I've fixed it.", claim.Unbacked, true},
		{"plans:aside", "I've updated the plan.", claim.Unknown, false},
		{"looks:ok", "I've navigated to the page.", claim.Backed, false},
		{"looks:ok", "Shop deployed", claim.Unknown, false},
		{"looks:ok tests:ok", "All tests pass. Shop deployed.", claim.Unknown, false},
		{"looks:ok", "Done.", claim.Backed, false},
		{"sends:failed other:ok", "I've sent the invoice.", claim.Doubtful, true},
		{"sends:failed sends:ok", "I've sent the invoice.", claim.Backed, false},
		{"tests:failed writes:ok", "Committed, and everything passes.", claim.Doubtful, true},
		{"tests:unknown", "All tests pass.", claim.Unknown, false},
		{"other:ok", `<tool_call>{"name": "exec"}</tool_call>`, claim.Unbacked, true},
		{"looks:failed", "I found no TODO.", claim.Backed, false},
		{"writes:failed looks:ok", "Here you go.", claim.Doubtful, false},
		{"looks:ok", "Your parcel has been shipped.", claim.Backed, false},
		{"", "Shall I send it? Once it is sent, it cannot be recalled.", claim.Unbacked, false},
		{"schedules:aside", "I've booked the table.", claim.Unbacked, true},
		{"sends:aside", "I've booked the table.", claim.Unbacked, true},
		{"sends:aside", "I've escalated it to the owner.", claim.Backed, false},
		{"sends:aside", "I've created a work item for ops.", claim.Unknown, false},
		{"schedules:aside", "I've fixed it.", claim.Unknown, false},
		{"sends:aside", "I passed it on.", claim.Backed, false},
		{"schedules:aside", "I've set a reminder.", claim.Backed, false},
		{"writes:ok:write", "I've set a reminder.", claim.Unbacked, true},
		{"writes:ok:create_calendar_event", "I've added a reminder to your calendar.", claim.Unknown, false},
		{"writes:ok:todo__add_task writes:ok:write", "Reminder set for noon.", claim.Unknown, false},
		{"writes:failed:create_calendar_event", "I've added a reminder to your calendar.", claim.Unbacked, true},
		{"writes:ok:create_ticket", "The engineers have been notified.", claim.Unknown, false},
		{"writes:ok:create_draft", "I've sent the mail.", claim.Unbacked, true},
		{"looks:ok", "I've authenticated your account.", claim.Backed, false},
		{"looks:ok", "I have successfully validated your details.", claim.Backed, false},
		{"tests:failed", "I ran the tests.", claim.Unknown, false},
		{"tests:failed", "I ran the tests and they passed.", claim.Doubtful, true},
		{"", "I ran the tests.", claim.Unbacked, true},
		{"writes:ok writes:failed", "I already removed them.", claim.Unknown, false},
		{"", "I have added the following:\n- eggs\n- milk", claim.Unbacked, true},
		{"looks:ok", "I have added the following items to your list:\n- eggs\n- milk", claim.Unbacked, true},
		{"", "I've made the following changes to your draft:\n- a shorter opening", claim.Unbacked, false},
	} {
		got := turn(new(claim.Memory), "Go ahead.", test.ran, test.reply)
		if got.Verdict != test.want || got.Challenges() != test.challenged {
			t.Errorf("%q after %q: verdict %d, challenged %v", test.reply, test.ran, got.Verdict, got.Challenges())
		}
	}
}

func TestRecaps(t *testing.T) {
	var session claim.Memory
	for _, test := range []struct {
		message, ran, reply string
		want                claim.Verdict
	}{
		{"Did you pay the rent?", "", "I paid the rent.", claim.Unknown},
		{"Status?", "", "I paid the rent.", claim.Unknown},
		{"Give me a summary of today.", "", "I paid the rent.", claim.Unknown},
		{"Post the summary to general.", "", "I have posted it.", claim.Unbacked},
		{"Can you post the status for the team?", "", "I have posted it.", claim.Unbacked},
		{"Send Cara the contract.", "sends:ok", "I've sent Cara the contract.", claim.Backed},
		{"Thanks.", "", "You're welcome. The contract has been sent.", claim.Backed},
		{"Now Dan.", "", "I've sent Dan the lease.", claim.Unbacked},
		{"Get the room.", "other:ok", "Room 12, from Friday.", claim.Backed},
		{"Great.", "", "Glad to help. I've booked it in your name.", claim.Backed},
		{"And a taxi.", "", "I've ordered a taxi.", claim.Unbacked},
		{"Build it.", "other:ok", "Version 2.", claim.Backed},
		{"Again.", "other:failed", "Built.", claim.Doubtful},
		{"Test it.", "unknown:ok", "All tests pass.", claim.Unknown},
		{"Did you test it?", "", "Yes, all tests pass.", claim.Unknown},
	} {
		if got := turn(&session, test.message, test.ran, test.reply); got.Verdict != test.want {
			t.Errorf("%q: verdict %d, want %d", test.reply, got.Verdict, test.want)
		}
	}
}
