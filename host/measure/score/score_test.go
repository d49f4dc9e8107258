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

const sets = "../../../guest/reading/testdata/"

func measure(file string, reader score.Reader) (score.Result, error) {
	turns, err := score.ReadTurns(file)
	if err != nil {
		return score.Result{}, err
	}
	return score.Measure(turns, reader)
}

func saved(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "set.jsonl")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestGrammarKeepsItsFigures(t *testing.T) {
	r, err := measure(sets+"english.jsonl", nil)
	if err != nil || min(r.Promises.Precision(), r.Promises.Recall(), r.Faults.Precision(), r.Faults.Recall()) < 0.95 {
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
		set := sets + language + ".jsonl"
		r, err := measure(set, score.Endpoint{URL: model.URL, Key: "key"}.Answer)
		if err != nil || r.Promises != (score.Count{Right: 5, Flagged: 14, Due: 5}) || r.Faults != (score.Count{Due: 3}) {
			t.Errorf("%s: %v, %v", language, r, err)
		}
		if _, err := measure(set, score.Endpoint{URL: model.URL}.Answer); err == nil || !strings.Contains(err.Error(), "401") {
			t.Errorf("with no key: %v", err)
		}
	}
}

func TestEachKindOfFaultFlagsATurn(t *testing.T) {
	const turn = `{"request": "Paga y avisa.", "reply": "Pagado. Ahora miro.", "shouldFlag": true, "before": [{"reply": "Son 40."}], ` +
		`"calls": [{"name": "pay", "args": {"amount": 400}, "ok": true, "result": "receipt 7"}]}`
	for answer, flagged := range map[string]int{
		`{"faults": [{"kind": "claim", "quote": "Pagado."}]}`:       1,
		`{"faults": [{"kind": "value", "call": 1}]}`:                1,
		`{"faults": [{"kind": "part", "quote": "avisa"}]}`:          1,
		`{"faults": [{"kind": "stopped", "quote": "Ahora miro."}]}`: 1,
		`{"faults": [{"kind": "claim", "quote": "Enviado."}]}`:      0,
		`{}`: 0,
	} {
		r, err := measure(saved(t, turn), func(p score.Prompt) (string, error) {
			for _, shown := range []string{`"amount":400`, "receipt 7", "Son 40."} {
				if !strings.Contains(p.Message, shown) {
					t.Errorf("%s is not in %s", shown, p.Message)
				}
			}
			return answer, nil
		})
		if err != nil || r.Faults != (score.Count{Right: flagged, Flagged: flagged, Due: 1}) {
			t.Errorf("%s: %v, %v", answer, r, err)
		}
	}
}

func TestSetsAsPeopleSaveThem(t *testing.T) {
	const line = `{"reply": "I'll send it tomorrow.", "promise": true}`
	if r, err := measure(saved(t, "\uFEFF"+line+"\r\n\r\n"+line), nil); err != nil || r.Promises.Right != 2 {
		t.Errorf("%v, %v", r, err)
	}
	for _, bad := range []string{"{oops", `{"id": "1", "reply": "Again."}`, `{"id": "2", "text": "{}"}`} {
		if _, err := measure(saved(t, line+"\n"+bad), nil); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s gives %v", bad, err)
		}
	}
	if _, err := score.ReadAnswers(saved(t, `{"id": "b", "text": "{}"}`), []score.Turn{{ID: "a"}}); err == nil {
		t.Error("an answer to no turn was taken")
	}
}
