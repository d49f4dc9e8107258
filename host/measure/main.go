// Measure prints how well grammar, or the reader with a model of your choice, reads labelled replies.
//
//	go run ./host/measure
//	OPENAI_API_KEY=… go run ./host/measure -url https://api.example.com/v1 -model NAME
//
// With no arguments it reads the sets in guest/reading/testdata, whose README gives their format.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"kept/host/measure/score"
)

func main() {
	url := flag.String("url", "", "an OpenAI-compatible endpoint, to measure the reader; OPENAI_API_KEY is its key")
	model := flag.String("model", "", "the model there")
	verbose := flag.Bool("v", false, "print each mistake")
	flag.Parse()
	var reader *score.Endpoint
	if *url != "" {
		reader = &score.Endpoint{URL: *url, Model: *model, Key: os.Getenv("OPENAI_API_KEY")}
	}
	if err := measure(flag.Args(), reader, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

func measure(files []string, reader *score.Endpoint, verbose bool) (err error) {
	if len(files) == 0 {
		files, err = filepath.Glob("guest/reading/testdata/*.jsonl")
	}
	if err != nil || len(files) == 0 {
		return errors.Join(errors.New("there are no sets here; name some, or run this at the project's root"), err)
	}
	for _, file := range files {
		result, err := score.File(context.Background(), file, reader)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %s\n", filepath.Base(file), result)
		for _, mistake := range result.Mistakes {
			if verbose {
				fmt.Println("  " + mistake)
			}
		}
	}
	return nil
}
