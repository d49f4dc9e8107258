package coding

import "kept/host/gateway"

// byProgram plays one answer on Claude Code, and another on Codex.
func byProgram(claude, codex gateway.Answer) gateway.Step {
	return func(r gateway.Request) gateway.Answer {
		if r.Runtime == gateway.Codex {
			return codex
		}
		return claude
	}
}

// Write makes a file in the project, with the program's own tool for that.
func (a *Agent) Write(name string) gateway.Step {
	return gateway.Call("write", gateway.Object{"path": a.Project + "/" + name, "content": "one line"})
}

// Background runs a command, and does not wait for its end.
func Background(command string) gateway.Step {
	return byProgram(
		gateway.Answer{Tool: "Bash", Args: gateway.Object{"command": command, "run_in_background": true}},
		gateway.Answer{Tool: "exec_command", Args: gateway.Object{"cmd": command, "yield_time_ms": 250}},
	)
}

// Spawn starts a sub-agent with a prompt.
func Spawn(prompt string) gateway.Step {
	return byProgram(
		gateway.Answer{Tool: "Agent", Args: gateway.Object{"description": "help", "prompt": prompt, "subagent_type": "general-purpose"}},
		gateway.Answer{Tool: "spawn_agent", Namespace: "multi_agent_v1", Args: gateway.Object{"message": prompt}},
	)
}

// Kept calls one of Kept's tools.
func Kept(tool string, args gateway.Object) gateway.Step {
	return byProgram(gateway.Answer{Tool: "mcp__kept__" + tool, Args: args}, gateway.Answer{Tool: tool, Namespace: "mcp__kept", Args: args})
}

// Together makes several calls in one answer. On Codex each of them uses up a step of the script.
func Together(first gateway.Step, others ...gateway.Step) gateway.Step {
	return func(r gateway.Request) gateway.Answer {
		answer := first(r)
		for _, other := range others {
			answer.With = append(answer.With, other(r))
		}
		return answer
	}
}
