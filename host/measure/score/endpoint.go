package score

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Endpoint is a model behind OpenAI's chat completions API.
type Endpoint struct{ URL, Model, Key string }

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Answer is a [Reader].
func (e Endpoint) Answer(p Prompt) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	body, err := json.Marshal(map[string]any{
		"model": e.Model, "messages": []message{{Role: "system", Content: p.System}, {Role: "user", Content: p.Message}},
	})
	if err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(e.URL, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+e.Key)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	var answer struct{ Choices []struct{ Message message } }
	if json.NewDecoder(res.Body).Decode(&answer) != nil || len(answer.Choices) == 0 {
		return "", fmt.Errorf("%s answered %s with no completion; check the URL, the model and OPENAI_API_KEY", e.URL, res.Status)
	}
	return answer.Choices[0].Message.Content, nil
}
