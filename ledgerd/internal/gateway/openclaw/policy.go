package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"kept/guest/risk"
)

// ToolsGlob names Kept's tools in OpenClaw's lists.
const ToolsGlob = Name + "__*"

// Policy is the settings that decide which agents get Kept's tools. It leaves out those for single providers and senders.
type Policy struct {
	Tools  toolSettings
	Agents struct {
		Defaults agentSettings
		Entries  map[string]agentSettings
		List     []agentSettings // before 2026.9
	}
}

type agentSettings struct {
	ID      string
	Tools   toolSettings
	Sandbox struct{ Mode string }
}

type toolSettings struct {
	lists
	Profile string
	Sandbox struct{ Tools lists }
}

type lists struct{ Allow, AlsoAllow, Deny []string }

// Obstacle is a list that keeps Kept's tools from an agent.
type Obstacle struct {
	Why string
	// Key is the list's place in the configuration, and List what it holds.
	Key, List []string
	// Curable says that [CLI.Configure] can add Kept's tools to it. What is denied was denied on purpose.
	Curable bool
}

// Setting spells the list's key.
func (o Obstacle) Setting() string {
	return strings.Join(o.Key, ".")
}

// Policy reads the settings.
func (c CLI) Policy(ctx context.Context) (p Policy, err error) {
	var toolsErr error
	var other sync.WaitGroup
	other.Go(func() { toolsErr = c.get(ctx, "tools", &p.Tools) })
	err = c.get(ctx, "agents", &p.Agents)
	other.Wait()
	return p, cmp.Or(err, toolsErr)
}

// get leaves into as it is if the key is not set.
func (c CLI) get(ctx context.Context, key string, into any) error {
	out, err := c.run(ctx, nil, "config", "get", key, "--json")
	if says(err, "Config path not found") || says(err, "valid but unset") {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

// Obstacles returns, for each agent, what is in the way.
func (p Policy) Obstacles() map[string][]Obstacle {
	found := map[string][]Obstacle{}
	for id, agent := range p.Agents.Entries {
		found[id] = p.obstaclesOf(agent, []string{"agents", "entries", id, "tools"})
	}
	for _, agent := range p.Agents.List {
		found[agent.ID] = p.obstaclesOf(agent, []string{"agents", "list", agent.ID, "tools"})
	}
	if len(found) == 0 {
		found["main"] = p.obstaclesOf(agentSettings{}, nil)
	}
	return found
}

func (p Policy) sandboxesAll() bool {
	agents := slices.Concat(slices.Collect(maps.Values(p.Agents.Entries)), p.Agents.List)
	if len(agents) == 0 {
		agents = []agentSettings{{}}
	}
	return !slices.ContainsFunc(agents, func(agent agentSettings) bool {
		return cmp.Or(agent.Sandbox.Mode, p.Agents.Defaults.Sandbox.Mode) != "all"
	})
}

// Curable returns each list that connecting would add Kept's tools to.
func (p Policy) Curable() []Obstacle {
	bySetting := map[string]Obstacle{}
	for _, obstacles := range p.Obstacles() {
		for _, o := range obstacles {
			if o.Curable {
				bySetting[o.Setting()] = o
			}
		}
	}
	return slices.SortedFunc(maps.Values(bySetting), func(a, b Obstacle) int { return strings.Compare(a.Setting(), b.Setting()) })
}

// scope is one place in the configuration that has lists.
type scope struct {
	lists
	key []string
}

func (s scope) obstacle(why, name string, list []string) Obstacle {
	inArray := slices.Contains(s.key, "list") // of which a patch cannot change one element
	return Obstacle{Why: why, Key: append(slices.Clone(s.key), name), List: list, Curable: name != "deny" && !inArray}
}

func (p Policy) obstaclesOf(agent agentSettings, key []string) (found []Obstacle) {
	global, own := scope{lists: p.Tools.lists, key: []string{"tools"}}, scope{lists: agent.Tools.lists, key: key}
	for _, s := range []scope{global, own} {
		if namesKept(s.Deny) {
			found = append(found, s.obstacle("they are denied", "deny", s.Deny))
		}
		if len(s.Allow) > 0 && !namesKept(s.Allow) {
			found = append(found, s.obstacle("they are not on a list of allowed tools", "allow", s.Allow))
		}
	}
	if s := nearest(own, global, own.AlsoAllow != nil || agent.Tools.Profile != ""); cmp.Or(agent.Tools.Profile, p.Tools.Profile) == "minimal" {
		if extra := nearest(own, global, own.AlsoAllow != nil).AlsoAllow; !namesKept(extra) {
			o := s.obstacle("its tool profile is minimal", "alsoAllow", extra)
			o.Curable = o.Curable && s.Allow == nil // OpenClaw refuses both lists in one place
			found = append(found, o)
		}
	}
	if mode := cmp.Or(agent.Sandbox.Mode, p.Agents.Defaults.Sandbox.Mode, "off"); mode != "off" {
		found = append(found, sandboxObstacles(
			scope{lists: agent.Tools.Sandbox.Tools, key: append(slices.Clone(key), "sandbox", "tools")},
			scope{lists: p.Tools.Sandbox.Tools, key: []string{"tools", "sandbox", "tools"}},
		)...)
	}
	return found
}

// sandboxObstacles follows OpenClaw: each of an agent's own lists takes the place of the global one.
func sandboxObstacles(own, global scope) []Obstacle {
	denying := nearest(own, global, own.Deny != nil)
	allowing, adding := nearest(own, global, own.Allow != nil), nearest(own, global, own.AlsoAllow != nil)
	switch {
	case namesKept(denying.Deny):
		return []Obstacle{denying.obstacle("its sandbox denies them", "deny", denying.Deny)}
	case allowing.Allow != nil && len(allowing.Allow) == 0, namesKept(allowing.Allow), namesKept(adding.AlsoAllow):
		return nil
	case allowing.Allow != nil:
		return []Obstacle{allowing.obstacle("it is sandboxed", "allow", allowing.Allow)}
	}
	return []Obstacle{adding.obstacle("it is sandboxed", "alsoAllow", adding.AlsoAllow)}
}

func nearest(own, global scope, ownIsSet bool) scope {
	if ownIsSet {
		return own
	}
	return global
}

func namesKept(list []string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		return entry == "bundle-mcp" || entry == "group:plugins" || risk.Glob(entry).MatchString(Name+"__casehub_done")
	})
}
