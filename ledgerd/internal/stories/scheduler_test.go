package stories

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"kept/host"
)

// scheduled is a job of OpenClaw's scheduler, which outlasts the gateway's restarts. Its hooks and its list are
// shaped as those of 2026.9.6.
type scheduled struct {
	name, agent, to string
	inMain          bool
	at, next, endAt time.Time // endAt is set while it runs
	every           time.Duration
	disabled        bool
	state           object
	will            []string // how its next runs end; the last of them repeats
	errors          int
}

func (j *scheduled) asHook(skew time.Duration) object {
	schedule := object{"kind": "at", "at": j.at.Add(skew).Format(time.RFC3339Nano)}
	if j.every > 0 {
		schedule = object{"kind": "every", "everyMs": float64(j.every.Milliseconds())}
	}
	state := maps.Clone(j.state)
	delete(state, "autoDisabled")
	if !j.disabled {
		state["nextRunAtMs"] = millis(j.next.Add(skew))
	}
	target := map[bool]string{true: "main", false: "isolated"}[j.inMain]
	return object{"id": j.id(), "name": j.name, "agentId": j.agent, "enabled": !j.disabled, "schedule": schedule, "sessionTarget": target, "state": state}
}

func (j *scheduled) asListed(skew time.Duration) object {
	job := j.asHook(skew)
	job["state"].(object)["autoDisabled"] = j.state["autoDisabled"]
	switch {
	case j.inMain:
		job["payload"] = object{"kind": "systemEvent"}
	case j.to != "nobody":
		job["delivery"] = object{"mode": "announce", "channel": "telegram", "to": "telegram:" + j.to}
	}
	return job
}

func (j *scheduled) id() string {
	return uuid.NewSHA1(uuid.Nil, []byte(j.name)).String()
}

func millis(t time.Time) float64 {
	return float64(t.UnixMilli())
}

// changed sends the scheduler's hook, unless the story has it lost.
func (l *loader) changed(j *scheduled, action string) {
	event := object{"action": action, "jobId": j.id(), "job": j.asHook(l.clockError)}
	if !l.deaf {
		l.hook(host.Hook{Name: "cron_changed", Event: event})
	}
}

// list gives the guest the scheduler's list: all of it, or one job.
func (l *loader) list(only string) {
	listedAt := millis(l.clock().Add(time.Millisecond))
	for _, j := range l.schedule {
		if only == "" || only == j.id() {
			event := object{"job": j.asListed(l.clockError), "listedAt": listedAt, "whole": only == ""}
			l.hook(host.Hook{Name: "schedule", Event: event, Host: object{"owner": j.to == "owner"}})
		}
	}
	if only == "" {
		l.listedAt = l.Now()
		l.hook(host.Hook{Name: "schedule_end", Event: object{"listedAt": listedAt}})
	}
}

// changeSchedule takes ACTION NAME [by=TURN shell=yes in= every= to= agent= main=yes will=]. With no turn it is the
// operator's doing. The actions are add, move, disable, enable, remove, and will, which changes only the script.
func (l *loader) changeSchedule(action, name string, args map[string]string) {
	t := l.turns[args["by"]]
	i := slices.IndexFunc(l.schedule, func(j *scheduled) bool { return j.name == name })
	if action == "add" {
		j := &scheduled{name: name, agent: cmp.Or(args["agent"], "main"), to: cmp.Or(args["to"], "owner"), inMain: args["main"] != ""}
		if t != nil {
			j.agent, j.to = t.context["agentId"].(string), cmp.Or(args["to"], t.chat)
		}
		j.every, j.state, j.will = l.duration(args["every"]), object{}, []string{"delivered"}
		i, l.schedule = len(l.schedule), append(l.schedule, j)
	}
	if i < 0 {
		l.say("there is no job %s", name)
		return
	}
	j := l.schedule[i]
	if args["will"] != "" {
		j.will = strings.Split(args["will"], ",")
	}
	call, hook := "update", "updated"
	switch action {
	case "will":
		return
	case "add", "move":
		j.at = l.Now().Add(l.duration(cmp.Or(args["in"], args["every"])))
		j.next = j.at
	case "remove":
		l.schedule = slices.Delete(l.schedule, i, i+1)
	default:
		j.disabled, j.errors, j.state["autoDisabled"] = action == "disable", 0, nil
		for j.every > 0 && j.next.Before(l.Now()) {
			j.next = j.next.Add(j.every)
		}
	}
	if action == "add" || action == "remove" {
		call, hook = action, strings.TrimSuffix(action, "e")+"ed"
	}
	if t != nil {
		tool, params, result := "automations", object{"action": call}, object{"details": object{"id": j.id()}}
		if args["shell"] != "" {
			tool, params, result = "exec", object{"command": "openclaw cron " + call + " --name x"}, toolResults["ok"].(object)
		}
		_, complete := t.beforeTool(tool, params)
		defer complete(result)
	}
	l.changed(j, hook)
}

// nextRun is when the scheduler next has something to do, or else limit.
func (w *world) nextRun(limit time.Time) time.Time {
	for _, j := range w.schedule {
		if at := cmp.Or(j.endAt, j.next); !j.disabled && at.After(w.Now()) && at.Before(limit) {
			limit = at
		}
	}
	return limit
}

// runDue starts and ends the runs whose time has come. A run ends as delivered, silent, failed, retried, undelivered,
// skipped, slow, which delivers after 40 minutes, hung, which is retried after 4, or unfounded, which delivers after its
// script has failed.
func (l *loader) runDue() {
	for _, j := range slices.Clone(l.schedule) {
		if !j.disabled && j.endAt.IsZero() && !j.next.After(l.Now()) {
			takes := map[string]time.Duration{"slow": 40 * time.Minute, "hung": 4 * time.Minute}[j.will[0]]
			j.endAt, j.state["runningAtMs"] = l.Now().Add(takes), millis(l.Now().Add(l.clockError))
			l.changed(j, "started")
		}
		if !j.endAt.IsZero() && !j.endAt.After(l.Now()) {
			result, words, _ := strings.Cut(j.will[0], ":")
			if result == "hung" {
				result = "retried"
			}
			if l.holds && l.refuses(object{"agentId": j.agent, "jobId": j.id(), "trigger": "cron"}) {
				result = "silent"
			} else {
				l.runTurn(j, result, words)
			}
			j.will = j.will[min(1, len(j.will)-1):]
			l.finishRun(j, result)
		}
	}
}

// runTurn plays the job's turn. Its words are those after a colon in the script, with _ for a space.
func (l *loader) runTurn(j *scheduled, result, words string) {
	reply := cmp.Or(strings.ReplaceAll(words, "_", " "), "Here is "+j.name+".")
	if result == "silent" {
		reply = "NO_REPLY"
	}
	context := object{"agentId": j.agent, "sessionKey": "agent:" + j.agent + ":cron:" + j.id() + ":run:1", "trigger": "cron", "channel": "telegram", "channelId": j.to}
	switch {
	case l.deaf || result == "skipped":
	case j.inMain:
		l.ownTurn(l.heartbeat(j.agent, "cron"), "", "ok", reply)
		return
	case result == "failed" || result == "retried":
		l.ownTurn(context, "", "failed", "")
	default:
		t := l.beginOwnTurn(context, "")
		if result == "unfounded" {
			t.exec("failed", "./figures.sh", 0)
		}
		t.end("ok", reply)
	}
	if (result == "delivered" || result == "slow" || result == "unfounded") && j.to != "nobody" && !l.quietJobs {
		l.narrate()
		l.say("CHAT %s, by a job: %s", j.to, reply)
	}
}

func (l *loader) finishRun(j *scheduled, result string) {
	j.state = object{"lastRunAtMs": j.state["runningAtMs"], "lastRunStatus": "ok", "lastDeliveryStatus": "not-delivered"}
	j.endAt, j.errors = time.Time{}, j.errors+1
	switch result {
	case "failed", "retried":
		j.state["lastRunStatus"], j.state["lastDeliveryStatus"] = "error", "unknown"
	case "skipped":
		j.state["lastRunStatus"], j.errors = "skipped", 0
	case "silent":
		j.state["deliverySuppressionReason"], j.errors = "silent", 0
	case "undelivered":
		j.errors = 0
	default:
		j.state["lastDeliveryStatus"], j.errors = "delivered", 0
	}
	if j.inMain || j.to == "nobody" {
		j.state["lastDeliveryStatus"], j.state["deliverySuppressionReason"] = "not-requested", nil
	}
	done := j.every == 0 && (result == "delivered" || result == "silent" || result == "slow")
	switch {
	case result == "retried":
		j.next = l.Now().Add(30 * time.Second)
	case j.every > 0:
		j.next = j.at.Add(l.Now().Sub(j.at).Truncate(j.every) + j.every)
	default:
		j.disabled = !done
	}
	if j.errors == 10 {
		j.disabled, j.state["autoDisabled"] = true, object{"reason": "consecutive-failures"}
	}
	warns := j.errors == 2 && j.to != "nobody" && !j.inMain
	if warns {
		j.state["lastFailureNotificationDeliveryStatus"] = "unknown"
	}
	l.changed(j, "finished")
	if warns {
		l.say("CHAT %s, by OpenClaw: %s failed 2 times", j.to, j.name)
		j.state["lastFailureNotificationDeliveryStatus"] = "delivered"
		l.list(j.id())
	}
	if done {
		l.schedule = slices.DeleteFunc(l.schedule, func(other *scheduled) bool { return other == j })
		l.changed(j, "removed")
	}
}
