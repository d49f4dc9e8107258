package query

import (
	"strings"
	"testing"
)

func TestWordsAreFoundAsPeopleTypeThem(t *testing.T) {
	for text, c := range map[string]struct{ found, missed []string }{
		"Ask the landlord about the boiler": {
			found:  []string{"landlord, boiler", "boiler,landlord", "BOILER?", `"landlord"`, "“the boiler”", "(boiler).", "landlord/boiler", "boiler - landlord", "ｂｏｉｌｅｒ", ""},
			missed: []string{"landlord, roof", "???"},
		},
		"Book Café Müller in Łódź":  {found: []string{"cafe", "CAFÉ", "cafe\u0301", "muller lodz"}, missed: []string{"cafes"}},
		"resume for the Straße":     {found: []string{"résumé", "strasse"}},
		"Don’t e-mail Søren's boss": {found: []string{"don't", "dont", "e-mail", "soren’s", "sorens"}},
		"Gửi hóa đơn, Καλημέρα":     {found: []string{"gui hoa don", "καλημερα"}},
		"ping 10.0.0.12 at 17:30":   {found: []string{"10.0.0.12,", "17:30"}, missed: []string{"10.0.12.0", "30:17"}},
		"pay $184.50 for order #77": {found: []string{"184.50", "$184", "#77", "order#77"}},
		"port the C code 🎂":         {found: []string{"🎂", "c code"}, missed: []string{"c++", "🎈"}},
		"把发票发给王经理":                  {found: []string{"王经理发票", "发票，王经理。", "票"}, missed: []string{"李经理发票", "王票"}},
		"买两瓶牛奶给Anna":                {found: []string{"买牛奶", "anna牛奶"}},
		"田中さんに請求書をメールする":            {found: []string{"田中請求書", "請求書メール", "ﾒｰﾙ"}, missed: []string{"ざん"}},
		"काम पूरा करो":              {found: []string{"पूरा, काम"}, missed: []string{"परा"}},
	} {
		finds := func(typed string) bool {
			q, err := Parse(typed)
			if err != nil {
				t.Fatal(err)
			}
			return q.In(Fold(text)) == q.All()
		}
		for _, typed := range c.found {
			if !finds(typed) {
				t.Errorf("%q does not find %q", typed, text)
			}
		}
		for _, typed := range c.missed {
			if finds(typed) {
				t.Errorf("%q finds %q", typed, text)
			}
		}
	}
}

func TestBothFoldsAgreeOnASCII(t *testing.T) {
	var all []byte
	for b := range byte(128) {
		all = append(all, b)
	}
	if quick, full := FoldASCII(all), Fold(string(all)); quick != full {
		t.Errorf("%q is not %q", quick, full)
	}
}

func TestTooLongASearchIsRefused(t *testing.T) {
	for _, typed := range []string{strings.Repeat("a ", MaxWords+1), strings.Repeat("a,", 1000), strings.Repeat("票", 1000)} {
		if _, err := Parse(typed); err == nil {
			t.Errorf("%.20q… was taken", typed)
		}
	}
}
