package api_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"

	"kept/host/testbed"
)

func liveTools(t *testing.T, client testbed.MCP) map[string]mcp.Tool {
	listed, err := client.ListTools(t.Context(), mcp.ListToolsRequest{})
	testbed.Check(t, err)
	tools := map[string]mcp.Tool{}
	for _, tool := range listed.Tools {
		tools[tool.Name] = tool
	}
	return tools
}

func TestEveryToolAnswersAsTheContractAndItsSchemaSay(t *testing.T) {
	client := serve(t, "").MCP(t)
	tools := liveTools(t, client)
	for name, fields := range map[string]string{
		"commit": "commitmentId watchdogDeadline", "done": "closed ledgerSeq verdict", "reject": "declined",
		"checkpoint": "watchdogReset newDeadline", "block": "blocked newWatchdogDeadline", "escalate": "escalated escalationId",
		"delegate": "delegated delegatedTo", "create_workitem": "workitemId deadline watchdogArmed", "queue": "routed workitemId queueName",
		"open_case": "caseId stage planName", "status": "id kind state obligor deadline pendingActions",
		"recall": "results", "broadcast": "broadcastId", "vote": "voted",
	} {
		tool := tools["casehub_"+name]
		delete(tools, tool.Name)
		args := object{
			"agentId": "main", "task": "work", "description": "work", "reason": "why", "note": "half", "deadline": "1h",
			"blockedUntil": "1h", "toAgent": "other", "queueName": "general",
			"query": "work", "message": "Well?", "to": []string{"other"}, "choice": "fine",
		}
		args["commitmentId"] = client.Call(t, "casehub_commit", args)["commitmentId"]
		if name == "vote" {
			args["commitmentId"], args["agentId"] = client.Call(t, "casehub_broadcast", args)["broadcastId"], "other"
		}
		answer, err := client.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool.Name, Arguments: args}})
		testbed.Check(t, err)
		var text, structured object
		testbed.Check(t, json.Unmarshal([]byte(mcp.GetTextFromContent(answer.Content[0])), &text))
		recode(t, answer.StructuredContent, &structured)
		for field := range strings.FieldsSeq(fields) {
			if text[field] == nil || !reflect.DeepEqual(text, structured) {
				t.Errorf("%s lacks %s, or differs from its structured content: %v", name, field, text)
			}
		}
		var schema jsonschema.Schema
		recode(t, tool.OutputSchema, &schema)
		resolved, err := schema.Resolve(nil)
		testbed.Check(t, err)
		if err := resolved.Validate(structured); err != nil || len(schema.Properties) < len(text) || *tool.Annotations.ReadOnlyHint != (name == "status" || name == "recall") {
			t.Errorf("%s is not as it is described: %v", name, err)
		}
	}
	if len(tools) > 0 {
		t.Errorf("the contract has no %v", slices.Collect(maps.Keys(tools)))
	}
	if _, err := client.Try(t.Context(), "casehub_done", object{"agentId": "nobody"}); !strings.HasPrefix(fmt.Sprint(err), "COMMITMENT_NOT_FOUND: ") {
		t.Errorf("a refusal reads %v", err)
	}
}

func recode(t *testing.T, from, to any) {
	text, err := json.Marshal(from)
	testbed.Check(t, err)
	testbed.Check(t, json.Unmarshal(text, to))
}

func TestResourcesEqualTheirRoutes(t *testing.T) {
	s := serve(t, "")
	s.expect(s.operator, `POST /v1/commitments {"to":"main","text":"count the stock"}`, 200)
	for uri, route := range map[string]string{
		"casehub://agent/main/commitments": "/openclaw/plugin/commitments/main", "casehub://channel/MAIN/recent": "/channel-context/main?since=0",
	} {
		read, err := s.MCP(t).ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
		testbed.Check(t, err)
		s.expect(s.agent, "GET "+route, 200, read.Contents[0].(mcp.TextResourceContents).Text+"\n", "count the stock")
	}
}

func TestSkillsNameOnlyRealToolsAndArguments(t *testing.T) {
	tools := liveTools(t, serve(t, "").MCP(t))
	files, _ := filepath.Glob(testbed.Root(t, "skills/*/SKILL.md"))
	if len(files) != 10 {
		t.Fatalf("the skills are %v", files)
	}
	// A skill lists arguments in braces after the tool, or in a table under it.
	mention := regexp.MustCompile("(?m)(casehub_[a-z_]+)(?: \\{([\\w?, ]*)\\})?|^\\| `(\\w+)`")
	for _, file := range files {
		text, err := os.ReadFile(file)
		testbed.Check(t, err)
		named, current := map[string][]string{}, ""
		for _, m := range mention.FindAllStringSubmatch(string(text), -1) {
			if m[1] != "" {
				current = m[1]
			}
			named[current] = append(named[current], regexp.MustCompile(`\w+`).FindAllString(m[2]+m[3], -1)...)
		}
		if len(named) == 0 {
			t.Errorf("%s names no tool", file)
		}
		for name, args := range named {
			tool, exists := tools[name]
			unknown := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return tool.InputSchema.Properties[arg] != nil })
			missing := slices.DeleteFunc(slices.Clone(tool.InputSchema.Required), func(arg string) bool { return arg == "agentId" || slices.Contains(args, arg) })
			if !exists || len(unknown) > 0 || (args != nil && len(missing) > 0) {
				t.Errorf("%s: %s exists: %v; it has no %v, and also needs %v", file, name, exists, unknown, missing)
			}
		}
	}
}

// The suite's other scenarios cannot apply to Kept.
var leftOut = map[string]string{
	`^tools-call-|^json-schema-2020-12$`: "they call the tools of the suite's own sample server by name",
	`^resources-(read|templates-read)`:   "they read the sample server's test:// resources",
	`^resources-(un)?subscribe$`:         "Kept does not declare subscriptions",
	`^(prompts|logging|completion)-`:     "Kept does not declare these capabilities",
	`^elicitation-`:                      "Kept never asks a client for anything",
	`^server-sse-`:                       "they need sessions and streams, and Kept is stateless",
}

func TestConformance(t *testing.T) {
	testbed.Tool(t, "conformance")
	s := serve(t, "")
	// The suite can send no token, so a proxy adds one and changes nothing else.
	target, _ := url.Parse(s.URL)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+s.agent)
	}})
	defer proxy.Close()

	var ran []string
	for _, m := range regexp.MustCompile(`- (\S+)`).FindAllStringSubmatch(testbed.Output(t, testbed.Command(t, "conformance", "list", "--server")), -1) {
		why := ""
		for pattern, reason := range leftOut {
			if regexp.MustCompile(pattern).MatchString(m[1]) {
				why = reason
			}
		}
		if why != "" {
			t.Logf("left out %s: %s", m[1], why)
			continue
		}
		run := testbed.Command(t, "conformance", "server", "--url", proxy.URL+"/mcp", "--scenario", m[1])
		run.Dir = t.TempDir()
		if out := testbed.Output(t, run); !regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`).MatchString(out) {
			t.Errorf("%s:\n%s", m[1], out)
		}
		ran = append(ran, m[1])
	}
	if got := strings.Join(ran, " "); got != "server-initialize ping tools-list resources-list dns-rebinding-protection" {
		t.Errorf("ran %s", got)
	}
}
