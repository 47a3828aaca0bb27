package auth_test

import (
	"testing"

	"github.com/tfguard/tfguard/internal/server/auth"
)

func TestMayBeSamePerson(t *testing.T) {
	for _, c := range []struct {
		a, b auth.Principal
		want bool
	}{
		{auth.Principal{User: "owner"}, auth.Principal{User: "OWNER"}, true},
		{auth.Principal{User: "owner"}, auth.Principal{User: "Owner@example.com"}, true},
		{auth.Principal{User: "owner+ci@example.com"}, auth.Principal{User: "owner@EXAMPLE.com"}, true},
		{auth.Principal{User: "ｏｗｎｅｒ"}, auth.Principal{User: "owner"}, true},
		{auth.Principal{User: "caf\u00e9"}, auth.Principal{User: "cafe\u0301"}, true},
		{auth.Principal{User: "before", Subject: "issuer 1"}, auth.Principal{User: "after", Subject: "issuer 1"}, true},
		{auth.Principal{User: "owner", Subject: "issuer 1"}, auth.Principal{User: "owner", Subject: "other 2"}, true},
		{auth.Principal{User: "owner"}, auth.Principal{User: "owner2"}, false},
		{auth.Principal{User: "owner@example.com"}, auth.Principal{User: "owner@example.org"}, false},
		{auth.Principal{User: "owner@example.com", Subject: "issuer 1"}, auth.Principal{User: "reviewer@example.com", Subject: "issuer 2"}, false},
	} {
		if auth.MayBeSamePerson(c.a, c.b) != c.want || auth.MayBeSamePerson(c.b, c.a) != c.want {
			t.Errorf("%+v and %+v: want %t", c.a, c.b, c.want)
		}
	}
}
