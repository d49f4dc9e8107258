// Demo plays a kept promise, a rescued reminder and a broken promise in a throw-away OpenClaw gateway. The gateway, the plugin,
// the daemon and the ntfy server are real. The model is scripted, so no API key is needed.
package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

func main() {
	testbed.Main(play)
}

func play(t testbed.T) {
	fmt.Println("Building Kept and starting a throw-away OpenClaw. This takes about a minute.")
	gw, phone := gateway.New(t), testbed.StartNtfy(t)
	daemon := gw.NewDaemon(t, "")
	daemon.Start(t, "--grace", "10s", "--alert", phone.URL)
	gw.AddKept(t, daemon, nil)
	gw.Start(t)
	chat := gw.Direct(gateway.Owner)
	talk := func(message string, steps ...gateway.Step) {
		fmt.Println("you:   " + message)
		fmt.Println("agent: " + chat.Ask(t, message, steps...))
	}

	// The agent's model also reads each turn for Kept.
	reads := func(reply, answer string) { gw.Model.Reads(reply, gateway.Say(answer)) }
	reads("get back to you", `{"promises": [{"quote": "I'll check and get back to you in 5 seconds.", "due": "in 5 seconds"}]}`)
	reads("the disk has room", `{"ending": "done"}`)
	reads("about the bread", `{"promises": [{"quote": "I'll remind you about the bread.", "reminder": true}]}`)
	reads("take the bread out", `{"ending": "done"}`)
	reads("Consider it done", `{}`)

	heading("A promise that is kept")
	gw.Model.Unprompted(chat.Session, gateway.Exec("df -h ."), gateway.Say("I looked: the disk has room."))
	talk("Is the disk filling up?", gateway.Say("I'll check and get back to you in 5 seconds."))
	fmt.Println("       (The agent scheduled nothing. Kept heard the promise, and wakes it when the time is up.)")
	fmt.Println("agent: " + chat.WaitMessage(t, "the disk has room"))
	kept := daemon.WaitState(t, daemon.Commitments(t)[0].ID, "FULFILLED")
	show(t, daemon, "show", kept.ID[:8])

	heading("A reminder whose job fails")
	gw.Model.Unprompted(chat.Session, gateway.Say("Time to take the bread out."))
	talk("Remind me about the bread in a moment.", gateway.Call("automations", gateway.Object{"action": "add", "job": gateway.Object{
		"name":     "bread",
		"schedule": gateway.Object{"kind": "at", "at": time.Now().Add(6 * time.Second).Format(time.RFC3339)},
		"payload":  gateway.Object{"kind": "agentTurn", "message": gw.Model.Script(gateway.Fail(http.StatusBadRequest))},
	}}), gateway.Say("I'll remind you about the bread."))
	fmt.Println("       (The job's model call fails, and OpenClaw tells nobody. Kept sees that, and wakes the agent.)")
	fmt.Println("agent: " + chat.WaitMessage(t, "take the bread out"))
	rescued := daemon.WaitState(t, daemon.Commitments(t)[0].ID, "FULFILLED")
	show(t, daemon, "show", rescued.ID[:8])

	heading("A promise that is broken")
	const task = "send the March invoice"
	gw.Model.Unprompted(chat.Session, gateway.Say("NO_REPLY"))
	talk("Please send the March invoice.",
		gateway.Kept("casehub_commit", gateway.Object{"task": task, "deadline": "in 5 seconds"}), gateway.Say("Consider it done."))
	fmt.Println("       (The agent is woken, and does nothing. After the grace period, your phone gets this.)")
	fmt.Println("\n| " + strings.ReplaceAll(strings.TrimSpace(phone.WaitMessage(t, task)), "\n", "\n| "))

	heading("The ledger")
	show(t, daemon, "list", "--all")
	show(t, daemon, "verify")
}

func heading(text string) {
	fmt.Printf("\n== %s ==\n", text)
}

func show(t testbed.T, daemon *testbed.Daemon, args ...string) {
	fmt.Printf("\n$ ledgerd %s\n%s", strings.Join(args, " "), daemon.Run(t, args...))
}
