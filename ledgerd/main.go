// Ledgerd is Kept's daemon and its command line. `ledgerd --help` lists the commands.
package main

import (
	"os"

	"kept/ledgerd/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
