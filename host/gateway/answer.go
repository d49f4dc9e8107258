package gateway

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// What the scripted model says that each call of it used.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// stream writes an answer as the API of each runtime's provider would.
var stream = map[Runtime]func(io.Writer, Answer){Embedded: streamCompletion, Codex: streamResponse, ClaudeCLI: streamMessage}

func streamCompletion(w io.Writer, answer Answer) {
	id, input := rand.Text(), InputTokens+answer.MoreInput
	if answer.Rest != nil {
		begun := Object{"index": 0, "delta": Object{"role": "assistant", "content": answer.Text}}
		fmt.Fprintf(w, "data: %s\n\n", compact(Object{"id": id, "object": "chat.completion.chunk", "choices": []Object{begun}}))
		w.(http.Flusher).Flush()
		answer.Text = answer.Rest()
	}
	delta, finish := Object{"role": "assistant", "content": answer.Text}, "stop"
	if answer.Tool != "" {
		function := Object{"name": answer.Tool, "arguments": compact(answer.Args)}
		delta["tool_calls"] = []Object{{"index": 0, "id": "call" + rand.Text(), "type": "function", "function": function}}
		finish = "tool_calls"
	}
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", compact(Object{
		"id": id, "object": "chat.completion.chunk",
		"choices": []Object{{"index": 0, "delta": delta, "finish_reason": finish}},
		"usage":   Object{"prompt_tokens": input, "completion_tokens": OutputTokens, "total_tokens": input + OutputTokens},
	}))
}

func streamResponse(w io.Writer, answer Answer) {
	item := Object{"call_id": "call_" + rand.Text(), "name": answer.Tool}
	switch {
	case answer.Tool == "":
		item = Object{
			"type": "message", "role": "assistant", "phase": "final_answer", "id": "msg_" + rand.Text(),
			"content": []Object{{"type": "output_text", "text": answer.Text}},
		}
	case answer.Args == nil:
		item["type"], item["input"] = "custom_tool_call", answer.Text
	default:
		item["type"], item["arguments"] = "function_call", compact(answer.Args)
	}
	response := Object{"id": "resp_" + rand.Text()}
	event(w, "response.created", Object{"response": response})
	event(w, "response.output_item.done", Object{"output_index": 0, "item": item})
	response["usage"] = Object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	event(w, "response.completed", Object{"response": response})
}

func streamMessage(w io.Writer, answer Answer) {
	block, delta, stop := Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": answer.Text}, "end_turn"
	if answer.Tool != "" {
		block = Object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": answer.Tool, "input": Object{}}
		delta, stop = Object{"type": "input_json_delta", "partial_json": compact(answer.Args)}, "tool_use"
	}
	event(w, "message_start", Object{"message": Object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "claude-sonnet-5", "content": []Object{},
		"usage": Object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}})
	event(w, "content_block_start", Object{"index": 0, "content_block": block})
	event(w, "content_block_delta", Object{"index": 0, "delta": delta})
	event(w, "content_block_stop", Object{"index": 0})
	event(w, "message_delta", Object{"delta": Object{"stop_reason": stop}, "usage": Object{"output_tokens": OutputTokens}})
	event(w, "message_stop", Object{})
}

func event(w io.Writer, kind string, data Object) {
	data["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, compact(data))
}

func compact(v Object) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script holds something that is not JSON
	}
	return string(text)
}
