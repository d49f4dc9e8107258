package score_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/guest/reading"
	"kept/host/measure/score"
)

func TestGrammarKeepsItsFigures(t *testing.T) {
	r, err := score.File(t.Context(), "../../../guest/reading/testdata/english.jsonl", nil)
	if err != nil || min(r.Promises.Precision(), r.Promises.Recall(), r.Challenges.Precision(), r.Challenges.Recall()) < 0.95 {
		t.Errorf("%v, %v\n%s", r, err, strings.Join(r.Mistakes, "\n"))
	}
}

// A model that takes each whole reply for a promise finds them all, and is as often wrong as the set has none.
func TestReaderAtAnEndpoint(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		var question reading.Question
		if r.Header.Get("Authorization") != "Bearer key" || json.NewDecoder(r.Body).Decode(&request) != nil ||
			json.Unmarshal([]byte(request.Messages[1].Content), &question) != nil {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		type object = map[string]any
		answer, _ := json.Marshal(object{"promises": []object{{"quote": question.Reply}}})
		_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"content": string(answer)}}}})
	}))
	defer model.Close()
	for _, language := range []string{"chinese", "spanish", "german"} {
		set := "../../../guest/reading/testdata/" + language + ".jsonl"
		r, err := score.File(t.Context(), set, &score.Endpoint{URL: model.URL, Key: "key"})
		if err != nil || r.Promises != (score.Count{Hits: 5, Alarms: 9}) || r.Challenges != (score.Count{Misses: 3}) {
			t.Errorf("%s: %v, %v", language, r, err)
		}
		if _, err := score.File(t.Context(), set, &score.Endpoint{URL: model.URL}); err == nil || !strings.Contains(err.Error(), "401") {
			t.Errorf("with no key: %v", err)
		}
	}
}

func TestSetsAsPeopleSaveThem(t *testing.T) {
	file := filepath.Join(t.TempDir(), "set.jsonl")
	read := func(text string) (score.Result, error) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return score.File(t.Context(), file, nil)
	}
	const line = `{"reply": "I'll send it tomorrow.", "promise": true}`
	if r, err := read("\uFEFF" + line + "\r\n\r\n" + line); err != nil || r.Promises.Hits != 2 {
		t.Errorf("%v, %v", r, err)
	}
	if _, err := read(line + "\n{oops"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a bad line gives %v", err)
	}
}
