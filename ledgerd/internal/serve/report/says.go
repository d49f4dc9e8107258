package report

import "kept/ledgerd/internal/wording"

// Says is [wording.Entry].
var Says = wording.Entry
