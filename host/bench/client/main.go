// Client is the least that a Go program can do as a hook: it posts its input to the URL in its argument, and prints the
// answer. It is the baseline for kept-hook.
package main

import (
	"io"
	"log"
	"net/http"
	"os"
)

func main() {
	answer, err := http.Post(os.Args[1], "application/json", os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(os.Stdout, answer.Body)
	_ = answer.Body.Close()
}
