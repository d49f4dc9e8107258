package effect

import (
	"slices"
	"strings"
)

// Tool is what Kept knows of a tool of OpenClaw, of its runtimes, or of Kept.
type Tool struct {
	// Class is that of a call which names no action.
	Class Class
	// Actions has the class of each action, if the tool takes one. An action that is not listed has an unknown effect.
	Actions map[string]Class
	// Like names the tools of OpenClaw's embedded runtime that do the same. A gate on one of those holds this one too.
	Like []string
	// Wraps says that it only finds or carries other calls, which get hooks of their own.
	Wraps bool
	// Own says that it is one of Kept's.
	Own bool
}

// Names that the hooks refer to.
const (
	Shell     = "exec"
	Process   = "process"
	Patch     = "apply_patch"
	Spawn     = "sessions_spawn"
	Scheduler = "automations"
)

type actions = map[Class]string

var schedulerActions = table(actions{look: "status list get runs", schedule: "add update remove next_check", unknown: "run wake"})

var processActions = table(actions{look: "list poll log", chore: "clear", unknown: "write send-keys submit paste kill remove"})

// tools is the one table of tools. TestEveryToolOfOpenClawIsClassed, in host, compares it with the pinned OpenClaw.
var tools = byName(map[string]Tool{
	// Files and commands. A shell's class is that of its command.
	"ls read find glob grep view_image image pdf": {Class: look},
	"write edit":                     {Class: localWrite},
	Patch:                            {Class: localWrite, Like: []string{"write", "edit"}},
	"multi_edit notebook_edit":       {Class: localWrite, Like: []string{"edit"}},
	Shell:                            {Class: unknown},
	"bash gateway_exec sandbox_exec": {Class: unknown, Like: []string{Shell}},
	Process:                          {Class: unknown, Actions: processActions},
	"gateway_process write_stdin":    {Class: unknown, Actions: processActions, Like: []string{Process}},
	"code_execution":                 {Class: unknown},
	"terminal":                       {Class: unknown, Actions: table(actions{look: "read list"})},

	"tool_search tool_describe tool_call tool_search_code wait": {Wraps: true},

	// The web, and memory.
	"web_search web_fetch x_search memory_search memory_get": {Class: look},
	"intent": {Class: unknown, Actions: table(actions{look: "list", schedule: "create cancel"})},
	"browser": {Class: unknown, Actions: table(actions{
		look:       "doctor status start profiles tabs open focus snapshot screenshot navigate console requests errors text",
		localWrite: "pdf", change: "download waitfordownload", chore: "stop close emulate", unknown: "importprofile upload dialog act",
	})},

	// Messages.
	"message": {Class: send, Actions: table(actions{
		look: `read search reactions list-pins permissions thread-list sticker-search member-info role-info emoji-list channel-info
			channel-list voice-status event-list`,
		localWrite: "download-file",
		send:       "send broadcast reply thread-reply sendWithEffect sendAttachment upload-file sticker poll poll-vote react",
		change: `edit unsend delete pin unpin renameGroup setGroupIcon addParticipant removeParticipant thread-create emoji-upload sticker-upload
			role-add role-remove channel-create channel-edit channel-delete channel-move category-create category-edit category-delete
			topic-create topic-edit event-create conversation-open set-profile set-presence`,
		deed: "leaveGroup timeout kick ban",
	})},
	"conversations_send conversations_turn sessions_send tts": {Class: send},

	// Sessions and other agents. What a sub-agent does is not seen from its parent's turn.
	"sessions_list sessions_history sessions_search session_status conversations_list agents_list agents_wait": {Class: look},

	Spawn:                    {Class: unknown},
	"agent task spawn_agent": {Class: unknown, Like: []string{Spawn}},
	"subagents":              {Class: look, Actions: table(actions{look: "list"})},
	"sessions":               {Class: unknown, Actions: table(actions{look: "group_list"})},
	Scheduler:                {Class: unknown, Actions: schedulerActions},
	"cron":                   {Class: unknown, Actions: schedulerActions, Like: []string{Scheduler}},

	// Bookkeeping. A goal makes the agent go on in later turns, so setting one is not harmless.
	"progress_card update_plan todo_write task_create task_update task_list task_get enter_plan_mode exit_plan_mode": {Class: note},
	"ask_user ask_user_question request_user_input get_goal suggest_task dismiss_task":                               {Class: note},
	"sessions_yield heartbeat_respond structured_output":                                                             {Class: note},
	"create_goal update_goal": {Class: Class{Effect: Plans}},

	// The gateway and its devices.
	"gateway":                 {Class: unknown, Actions: table(actions{look: "config.get config.schema.lookup"})},
	"plugins secrets portal":  {Class: unknown, Actions: table(actions{look: "list"})},
	"transcripts":             {Class: unknown, Actions: table(actions{look: "status"})},
	"mobile_ui":               {Class: unknown, Actions: table(actions{look: "observe"})},
	"openclaw node_inference": {Class: unknown},
	"github_publish":          {Class: deed},
	"file_write":              {Class: change},

	"github_identity_status file_fetch dir_list dir_fetch": {Class: look},
	"nodes": {Class: unknown, Actions: table(actions{
		look: `status describe pending camera_list photos_latest screen_snapshot location_get notifications_list device_status device_info
			device_permissions device_health which`,
		send: "notify", deed: "approve reject", unknown: "camera_snap camera_clip camera_ptz screen_record notifications_action invoke",
	})},
	"computer": {Class: unknown, Actions: table(actions{
		look: "screenshot wait zoom list_apps list_windows get_accessibility_tree get_cursor_position get_window_state get_browser_state get_recording_state",
	})},
	"skill_workshop": {Class: unknown, Actions: table(actions{
		look: "list inspect read history", change: "create patch update revise apply reject quarantine restore_collection", unknown: "prepare_patch evaluate",
	})},

	// What the person is shown.
	"screen show_widget talk_voice": {Class: unknown},
	"canvas":                        {Class: unknown, Actions: table(actions{look: "snapshot"})},
	"theme":                         {Class: unknown, Actions: table(actions{look: "list get"})},
	"dashboard":                     {Class: unknown, Actions: table(actions{look: "read"})},
	"image_generate music_generate video_generate": {Class: change, Actions: table(actions{look: "list status", change: "generate"})},

	// Kept's own. Some do what a reply may claim: "I've escalated it".
	"casehub_commit": {Own: true, Class: Class{Effect: Schedules, Harmless: true}},
	"casehub_create_workitem casehub_queue casehub_open_case casehub_delegate casehub_escalate":                                 {Own: true, Class: Class{Effect: Sends, Harmless: true}},
	"casehub_done casehub_reject casehub_checkpoint casehub_block casehub_status casehub_recall casehub_vote casehub_broadcast": {Own: true},
})

func byName(rows map[string]Tool) map[string]Tool {
	all := map[string]Tool{}
	for names, tool := range rows {
		for name := range strings.FieldsSeq(names) {
			all[name] = tool
		}
	}
	return all
}

// Lookup returns a tool's row. Some runtimes get OpenClaw's tools from an MCP server of that name.
func Lookup(name string) (tool Tool, listed bool) {
	tool, listed = tools[strings.TrimPrefix(name, "openclaw__")]
	return tool, listed
}

// Is reports whether the tool called name is the embedded runtime's tool, or does the same.
func Is(name, embedded string) bool {
	tool, _ := Lookup(name)
	return name == embedded || slices.Contains(tool.Like, embedded)
}

// OfTool classes a call of a tool that is no shell. action is its argument of that name, if it has one. A call that
// only wraps another, or only keeps Kept's record, has the zero Class.
func OfTool(name, action string) Class {
	tool, listed := Lookup(name)
	switch {
	case !listed:
		return ofUnlisted(name, action)
	case action == "" || tool.Actions == nil:
		return tool.Class
	}
	if class, listed := tool.Actions[action]; listed {
		return class
	}
	return unknown
}

// ofUnlisted classes a tool of an MCP server or of a plugin by its words.
func ofUnlisted(name, action string) Class {
	var server []string
	if at := strings.LastIndex(name, "__"); at >= 0 {
		server, name = split(name[:at]), name[at+2:]
	}
	words := split(name)
	if len(words) > 1 && (slices.Contains(server, words[0]) && verbs[words[0]] == Class{} || words[0] == "browser") { // git__git_status
		words = words[1:]
	}
	class := ofWords(words)
	if action == "" {
		return class
	}
	// The action says what is done to the thing that the name gives. It cannot make send_mail a look.
	ofAction := ofWords(split(action))
	if class == unknown && ofAction.Effect.IsDeed() {
		return ofWords(append(split(action), words...))
	}
	if class == look || !slices.ContainsFunc(words, func(word string) bool { return verbs[word] != Class{} }) {
		return ofAction
	}
	return class
}
