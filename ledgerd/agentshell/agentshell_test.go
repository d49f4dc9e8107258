package agentshell

import "testing"

func TestMark(t *testing.T) {
	for variable, marks := range map[string]bool{
		"OPENCLAW_SHELL=exec": true, "CLAUDECODE=1": true, "CLAUDE_CODE_SESSION_ID=7c1e": true,
		"AI_AGENT=claude-code_2-1-0_agent": true, "CODEX_THREAD_ID=019a": true, "CODEX_SESSION_ID=019a": true,

		"OPENCLAW_CLI=1": false, "OPENCLAW_SHELL=tui-local": false, "OPENCLAW_SHELL=/bin/zsh": false,
		"CLAUDECODE=": false, "CODEX_HOME=/home/me/.codex": false, "NOTE=CLAUDECODE=1": false, "EMPTY=": false,
	} {
		want := ""
		if marks {
			want = variable
		}
		if got := Mark([]string{"HOME=/home/me", variable}); got != want {
			t.Errorf("with %s the mark is %q, want %q", variable, got, want)
		}
	}
}
