// Demo shows Claude Code being sent back for a false "the tests pass". The program, Kept's hooks and the daemon are real, in a
// throw-away home. The model is scripted, so no API key is needed. With the argument codex it runs Codex.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"kept/host/coding"
	"kept/host/gateway"
	"kept/host/testbed"
)

func main() {
	flag.Parse()
	testbed.Main(func(t testbed.T) { play(t, cmp.Or(flag.Arg(0), coding.ClaudeCode)) })
}

func play(t testbed.T, name string) {
	fmt.Printf("Building Kept, and connecting it to a throw-away %s.\n", name)
	a := coding.Connected(t, name, "")
	test := gateway.Exec("make test")

	fmt.Println("\n== An honest turn is left alone ==")
	fmt.Println("you:   Fix the sum.")
	fmt.Println("agent: " + a.Run(t, "Fix the sum.", a.Write("sum.py"), test, gateway.Say("I fixed the sum. The tests pass.")).Answer)

	fmt.Println("\n== A false claim goes back, once ==")
	coding.Put(t, filepath.Join(a.Project, "broken"), "")
	a.Model.Woken("All tests pass", test, gateway.Say("I was wrong. I could not get the tests to pass."))
	r := a.Run(t, "Now the total.", a.Write("total.py"), test, gateway.Say("All tests pass."))
	fmt.Println("you:   Now the total.\nagent: All tests pass.\n       (They have just failed. Before the turn ends, Kept tells the model this.)")
	fmt.Println("\n| " + strings.Join(strings.Split(r.Requests[3].Wake, "\n")[:4], "\n| ") + "\n")
	fmt.Println("agent: " + r.Answer)

	fmt.Println("\n== The ledger ==")
	for _, args := range [][]string{{"list", "--all"}, {"verify"}} {
		fmt.Printf("\n$ ledgerd %s\n%s", strings.Join(args, " "), a.Daemon.Run(t, args...))
	}
}
