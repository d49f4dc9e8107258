package cli

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func leaves(all *commands) []*kong.Node {
	return kong.Must(all, helpValues()).Model.Leaves(false)
}

func TestEachCommandIsAnAgentsOrTheOperators(t *testing.T) {
	commands := leaves(new(commands))
	for _, command := range commands {
		_, agents := agentCommands[fullName(command)]
		_, operators := operatorCommands[fullName(command)]
		if agents == operators {
			t.Errorf("put %q in either agentCommands or operatorCommands", fullName(command))
		}
	}
	if classed := len(agentCommands) + len(operatorCommands); classed != len(commands) {
		t.Errorf("%d commands are classed, and there are %d", classed, len(commands))
	}
}

func TestACommandThatIsNotClassedIsRefusedToAnAgent(t *testing.T) {
	command := &kong.Node{Type: kong.CommandNode, Name: "shred", Parent: &kong.Node{Type: kong.ApplicationNode}}
	err := (&app{mark: "CLAUDECODE=1"}).checkRights(command, new(commands))
	if err == nil || !strings.Contains(err.Error(), "`ledgerd shred` is for the operator") {
		t.Errorf("got %v", err)
	}
}
