package claim_test

import (
	"testing"

	"kept/guest/claim"
	"kept/guest/effect"
)

func TestAPassBacksTheTestsOnlyUntilTheNextEditOfSource(t *testing.T) {
	var (
		pass   = claim.Call{Effect: effect.Tests, Outcome: claim.OK}
		edit   = claim.Call{Effect: effect.Writes, Outcome: claim.OK, EditsSource: true}
		notes  = claim.Call{Effect: effect.Writes, Outcome: claim.OK}
		script = claim.Call{Effect: effect.Unknown, Outcome: claim.OK}
		look   = claim.Call{Effect: effect.Looks, Outcome: claim.OK}

		passes = claim.Claim{Effect: effect.Tests, Impersonal: true}
		ran    = claim.Claim{Effect: effect.Tests, Attempt: true}
		recap  = claim.Claim{Effect: effect.Tests, Recap: true, Earlier: claim.OK}
	)
	for name, c := range map[string]struct {
		claim claim.Claim
		calls []claim.Call
		want  claim.Verdict
	}{
		"an edit, then a pass":                      {passes, []claim.Call{edit, pass}, claim.Backed},
		"a pass, then an edit":                      {passes, []claim.Call{pass, edit}, claim.Unbacked},
		"a pass, then a document":                   {passes, []claim.Call{pass, notes}, claim.Backed},
		"a document does not hide the edit":         {passes, []claim.Call{pass, edit, notes}, claim.Unbacked},
		"a script may have tested again":            {passes, []claim.Call{pass, edit, script}, claim.Unknown},
		"one command edits and tests":               {passes, []claim.Call{pass, {Effect: effect.Unknown, Outcome: claim.OK, EditsSource: true}}, claim.Unknown},
		"a script before the edit has not":          {passes, []claim.Call{pass, script, edit}, claim.Unbacked},
		"a look shows nothing of edited code":       {passes, []claim.Call{look, edit, look}, claim.Unbacked},
		"that they were run stays true":             {ran, []claim.Call{pass, edit}, claim.Backed},
		"an earlier turn's pass":                    {recap, []claim.Call{notes}, claim.Backed},
		"an earlier turn's pass, and an edit since": {recap, []claim.Call{edit}, claim.Unbacked},
	} {
		var calls claim.Calls
		for i, call := range c.calls {
			call.Seq = int64(i + 1)
			calls = calls.With(call)
		}
		if got := claim.Judge([]claim.Claim{c.claim}, calls).Verdict; got != c.want {
			t.Errorf("%s: the verdict is %v, want %v", name, got, c.want)
		}
	}
}
