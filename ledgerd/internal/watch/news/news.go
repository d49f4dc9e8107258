// Package news has moved to package wording.
package news

import "kept/ledgerd/internal/wording"

// Line is [wording.News].
var Line = wording.News
