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
	response := Object{"id": "resp_" + rand.Text()}
	event(w, "response.created", Object{"response": response})
	for i, part := range append([]Answer{answer}, answer.With...) {
		event(w, "response.output_item.done", Object{"output_index": i, "item": responseItem(part)})
	}
	response["usage"] = Object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	event(w, "response.completed", Object{"response": response})
}

func responseItem(answer Answer) Object {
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
	if answer.Namespace != "" {
		item["namespace"] = answer.Namespace
	}
	return item
}

func streamMessage(w io.Writer, answer Answer) {
	event(w, "message_start", Object{"message": Object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "claude-sonnet-5", "content": []Object{},
		"usage": Object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}})
	stop := "end_turn"
	for i, part := range append([]Answer{answer}, answer.With...) {
		block, delta := Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": part.Text}
		if part.Tool != "" {
			block = Object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": part.Tool, "input": Object{}}
			delta, stop = Object{"type": "input_json_delta", "partial_json": compact(part.Args)}, "tool_use"
		}
		event(w, "content_block_start", Object{"index": i, "content_block": block})
		event(w, "content_block_delta", Object{"index": i, "delta": delta})
		event(w, "content_block_stop", Object{"index": i})
	}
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
