// Measure prints how well grammar, or the reader with a model of your choice, reads labelled turns.
//
//	go run ./host/measure -turns FILE
//	go run ./host/measure -turns FILE -prompts OUT   # have any model answer these, and then:
//	go run ./host/measure -turns FILE -answers IN
//	OPENAI_API_KEY=… go run ./host/measure -turns FILE -url https://api.example.com/v1 -model NAME
//
// With no file it reads the sets in guest/reading/testdata, whose README gives the format.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"kept/host/measure/score"
)

var (
	turnsFile   = flag.String("turns", "", "a `file` of labelled turns, one a line")
	promptsFile = flag.String("prompts", "", "write the reader's prompts to this `file`, as lines of {id, system, message}")
	answersFile = flag.String("answers", "", "score the reader's answers in this `file`, as lines of {id, text}")
	url         = flag.String("url", "", "an OpenAI-compatible endpoint that answers the prompts; OPENAI_API_KEY is its key")
	model       = flag.String("model", "", "the model there")
	asJSON      = flag.Bool("json", false, "print {promises, faults}, each {right, flagged, due}")
	verbose     = flag.Bool("v", false, "print each mistake, on standard error")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

func run(files []string) error {
	if *turnsFile != "" {
		files = append(files, *turnsFile)
	}
	if len(files) == 0 {
		files, _ = filepath.Glob("guest/reading/testdata/*.jsonl") // the pattern is well formed
	}
	switch {
	case len(files) == 0:
		return errors.New("there are no sets here; name one with -turns, or run this at the project's root")
	case len(files) > 1 && *promptsFile+*answersFile != "":
		return errors.New("-prompts and -answers are for one set; name it with -turns")
	case *url != "" && *answersFile != "":
		return errors.New("give -url or -answers, not both")
	}
	for _, file := range files {
		if err := measure(file); err != nil {
			return err
		}
	}
	return nil
}

func measure(file string) error {
	turns, err := score.ReadTurns(file)
	if err != nil {
		return err
	}
	reader, err := chosenReader(turns)
	if err != nil {
		return err
	}
	if *promptsFile != "" {
		if err := writePrompts(turns); err != nil {
			return err
		}
	}
	result, err := score.Measure(turns, reader)
	if err != nil {
		return err
	}
	for _, mistake := range result.Mistakes {
		if *verbose {
			fmt.Fprintln(os.Stderr, "  "+mistake)
		}
	}
	if *asJSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	fmt.Printf("%s: %s\n", filepath.Base(file), result)
	return nil
}

// chosenReader is nil for grammar alone.
func chosenReader(turns []score.Turn) (reader score.Reader, err error) {
	switch {
	case *url != "":
		reader = score.Endpoint{URL: *url, Model: *model, Key: os.Getenv("OPENAI_API_KEY")}.Answer
	case *answersFile != "":
		var answers map[string]string
		answers, err = score.ReadAnswers(*answersFile, turns)
		reader = func(p score.Prompt) (string, error) { return answers[p.ID], nil }
	}
	return reader, err
}

func writePrompts(turns []score.Turn) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	if _, err := score.Measure(turns, func(p score.Prompt) (string, error) { return "", encoder.Encode(p) }); err != nil {
		return err
	}
	return os.WriteFile(*promptsFile, lines.Bytes(), 0o600)
}
