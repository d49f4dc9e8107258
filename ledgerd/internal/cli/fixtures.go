package cli

import "kept/ledgerd/internal/gateway/capture"

type fixturesCmd struct {
	Intake intakeCmd `cmd:"" help:"Write the first capture of each hook as a fixture."`
}

type intakeCmd struct {
	Input           string `required:"" help:"The debug.jsonl of a plugin in capture mode." placeholder:"FILE"`
	OutputDir       string `required:"" help:"Where the fixtures go." placeholder:"DIR"`
	OpenclawVersion string `required:"" help:"The version that was captured." placeholder:"VERSION"`
}

func (intakeCmd) Help() string {
	return examples("ledgerd fixtures intake --input debug.jsonl --output-dir fixtures/native/2026.9.6 --openclaw-version 2026.9.6")
}

func (c *intakeCmd) Run(a *app) error {
	written, err := capture.Run(c.Input, c.OutputDir, c.OpenclawVersion)
	if err != nil {
		return err
	}
	return a.result(written, func() {
		for _, path := range written {
			a.say("%s", path)
		}
	})
}
