package testbed

import (
	"os"
	"path/filepath"
	"strings"

	"kept/ledgerd/agentshell"
)

// People let their agents run the tests and the demo. Both play the operator of ledgers that they make themselves,
// so nothing that they start may take this process for an agent's shell.
func init() {
	if filepath.Base(os.Args[0]) == "ledgerd" { // testscript runs the test program as ledgerd, with marks that a script chose
		return
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); agentshell.IsMark(variable) {
			_ = os.Unsetenv(name) // it fails on no system that Kept runs on
		}
	}
}
