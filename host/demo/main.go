// Demo plays what Kept catches in a throw-away OpenClaw gateway. The gateway, the plugin, the daemon and the
// ntfy server are real. The model is scripted, so no API key is needed.
package main

import (
	"fmt"
	"strings"

	"kept/host/gateway"
	"kept/host/testbed"
)

func main() {
	testbed.Main(play)
}

// stage is one person's chat with their agent, and the phone that gets their alerts.
type stage struct {
	t      testbed.T
	model  *gateway.Model
	chat   gateway.Chat
	daemon *testbed.Daemon
	phone  *testbed.Ntfy
}

func play(t testbed.T) {
	fmt.Println("Building Kept and starting a throw-away OpenClaw. This takes about a minute.")
	gw, phone := gateway.New(t), testbed.StartNtfy(t)
	daemon := gw.NewDaemon(t, "")
	daemon.Start(t, "--grace", "10s", "--alert", phone.URL)
	gw.AddKept(t, daemon, nil)
	gw.Start(t)
	s := stage{t: t, model: gw.Model, chat: gw.Direct(gateway.Owner), daemon: daemon, phone: phone}

	s.forgottenPromise()
	s.droppedRequest()
	s.falseClaim()
	s.failedReminder()
	s.brokenPromise()

	heading("The ledger")
	s.run("list", "--all")
	s.run("verify")
}

func heading(text string) {
	fmt.Printf("\n== %s ==\n", text)
}

func aside(text string) {
	fmt.Printf("       (%s)\n", text)
}

// talk plays one turn, in which the agent's model takes the steps.
func (s stage) talk(message string, steps ...gateway.Step) {
	fmt.Println("you:   " + message)
	fmt.Println("agent: " + s.chat.Ask(s.t, message, steps...))
}

// reads scripts the model's answer when Kept has it read a reply that holds the words.
func (s stage) reads(words, answer string) {
	s.model.Reads(words, gateway.Say(answer))
}

// whenWoken scripts what the agent does at its next wake-up.
func (s stage) whenWoken(steps ...gateway.Step) {
	s.model.Unprompted(s.chat.Session, steps...)
}

// hears waits for the agent's message that holds the words, and for the newest commitment to end in the state. It returns its id.
func (s stage) hears(words, state string) string {
	fmt.Println("agent: " + s.chat.WaitMessage(s.t, words))
	return s.daemon.WaitState(s.t, s.daemon.Commitments(s.t)[0].ID, state).ID[:8]
}

func (s stage) run(args ...string) {
	fmt.Printf("\n$ ledgerd %s\n%s", strings.Join(args, " "), s.daemon.Run(s.t, args...))
}
