package wire

import "testing"

func TestOneChatInManySpellings(t *testing.T) {
	topic := Audience{Channel: "telegram", To: "telegram:group:-1001:topic:7"}
	for other, want := range map[Audience]bool{
		{Channel: "telegram", To: "-1001", Thread: "7", Account: "default"}: true,
		{Channel: "telegram", To: "-1001", Thread: "8"}:                     false,
		{Channel: "telegram", To: "-1001"}:                                  false,
		{Channel: "slack", To: "-1001", Thread: "7"}:                        false,
		{}: false,
	} {
		if topic.Same(other) != want || other.Same(topic) != want {
			t.Errorf("%+v: want %v", other, want)
		}
	}
}

func TestAudienceOfKey(t *testing.T) {
	for key, want := range map[string]Audience{
		"agent:main:telegram:direct:42":            {Channel: "telegram", To: "42", Direct: true},
		"agent:main:telegram:bot2:direct:42":       {Channel: "telegram", Account: "bot2", To: "42", Direct: true},
		"agent:main:telegram:group:-1001:topic:7":  {Channel: "telegram", To: "-1001:topic:7"},
		"agent:main:slack:channel:c1:thread:17.02": {Channel: "slack", To: "c1", Thread: "17.02"},
		"agent:main:main":                          {},
		"agent:main:direct:42":                     {},
		"global":                                   {},
	} {
		if got, named := AudienceOfKey(key); got != want || named != (want != Audience{}) {
			t.Errorf("%s: got %+v, %v", key, got, named)
		}
	}
}
