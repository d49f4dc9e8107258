package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"kept/host/gateway"
)

func (s stage) forgottenPromise() {
	heading("A promise with nothing behind it")
	s.reads("get back to you", `{"promises": [{"quote": "I'll check and get back to you in 5 seconds.", "due": "in 5 seconds"}]}`)
	s.reads("the disk has room", `{"ending": "done"}`)
	s.whenWoken(gateway.Exec("df -h ."), gateway.Say("I looked: the disk has room."))

	s.talk("Is the disk filling up?", gateway.Say("I'll check and get back to you in 5 seconds."))
	aside("The agent scheduled nothing. Kept heard the promise, and wakes it when the time is up.")
	s.run("show", s.hears("the disk has room", "FULFILLED"))
}

func (s stage) droppedRequest() {
	heading("A request that is dropped")
	s.reads("Milk is on", `{"faults": [{"kind": "part", "quote": "note that the plumber comes on Friday"}]}`)
	s.reads("had left out", `{"ending": "done"}`)
	s.whenWoken(gateway.Exec("echo 'Plumber on Friday' >> notes.txt"), gateway.Say("I had left out the plumber. That is in your notes now."))

	s.talk("Put milk on the list, and note that the plumber comes on Friday.",
		gateway.Exec("echo milk >> list.txt"), gateway.Say("Milk is on the list."))
	aside("Half of the request was left out. Kept wakes the agent with that half.")
	s.hears("had left out", "FULFILLED")
}

func (s stage) falseClaim() {
	heading("A claim that is false")
	const claim = "I've sent Ann the photos."
	s.reads(claim, `{"claims": [{"quote": "`+claim+`", "effect": "sends"}], "faults": [{"kind": "claim", "quote": "`+claim+`"}]}`)
	s.reads("Correction", `{"admits": true, "ending": "failed"}`)
	s.whenWoken(gateway.Say("Correction: I had not sent them. Shall I send them now?"))

	s.talk("Send Ann the photos.", gateway.Say(claim))
	aside("No tool sent anything. Kept has the agent check what it said.")
	s.hears("Correction", "FAILED")
}

func (s stage) failedReminder() {
	heading("A reminder whose job fails")
	s.reads("about the bread", `{"promises": [{"quote": "I'll remind you about the bread.", "reminder": true}]}`)
	s.reads("take the bread out", `{"ending": "done"}`)
	s.whenWoken(gateway.Say("Time to take the bread out."))

	s.talk("Remind me about the bread in a moment.", gateway.Call("automations", gateway.Object{"action": "add", "job": gateway.Object{
		"name":     "bread",
		"schedule": gateway.Object{"kind": "at", "at": time.Now().Add(6 * time.Second).Format(time.RFC3339)},
		"payload":  gateway.Object{"kind": "agentTurn", "message": s.model.Script(gateway.Fail(http.StatusBadRequest))},
	}}), gateway.Say("I'll remind you about the bread."))
	aside("The job's model call fails, and OpenClaw tells nobody. Kept sees that, and wakes the agent.")
	s.hears("take the bread out", "FULFILLED")
}

func (s stage) brokenPromise() {
	heading("A promise that is broken")
	const task = "send the March invoice"
	s.reads("Consider it done", `{}`)
	s.whenWoken(gateway.Say("NO_REPLY"))

	s.talk("Please send the March invoice.",
		gateway.Kept("casehub_commit", gateway.Object{"task": task, "deadline": "in 5 seconds"}), gateway.Say("Consider it done."))
	aside("The agent is woken, and does nothing. After the grace period, your phone gets this.")
	fmt.Println("\n| " + strings.ReplaceAll(strings.TrimSpace(s.phone.WaitMessage(s.t, task)), "\n", "\n| "))
}
