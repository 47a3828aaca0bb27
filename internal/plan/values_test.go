package plan_test

import (
	"testing"

	"github.com/tfguard/tfguard/internal/plan"
)

func onlyChange(t *testing.T, body string) *plan.Change {
	t.Helper()
	return decode(t, `{"resource_changes":[{"address":"a.b","change":{"actions":["update"],`+body+`}}],
		"variables":{"password":{"value":{"db":"CANARY"}},"name":{"value":"web"}},
		"configuration":{"root_module":{"variables":{"password":{"sensitive":true},"name":{}}}}}`).Plans[0].Changes[0]
}

func TestValuesAreUnknownOrSensitiveWhereTheyShouldBe(t *testing.T) {
	d, err := onlyChange(t, `
		"after":{"name":"web","url":"db://CANARY@host","token":"t0ken","copy":"t0ken","disks":[{"on":true},null],"none":null},
		"after_unknown":{"id":true,"gone":false,"disks":[{"path":true},true]},
		"after_sensitive":{"token":true}`).Diff()
	const want = `{"copy":(sensitive),"disks":[{"on":true,"path":(unknown),},(unknown),],"id":(unknown),` +
		`"name":"web","none":null,"token":(sensitive),"url":(sensitive),}`
	if got := plan.Canonical(d.After.Value()); got != want || err != nil || !d.Before.Value().IsNull() {
		t.Errorf("got %s (%v)\nwant %s", got, err, want)
	}
}

func TestIdentityHoldsNoSecret(t *testing.T) {
	for body, want := range map[string]string{
		`"before":{"id":"i-1","size":1}`:                                  `id i-1`,
		`"before":{"id":""},"before_identity":{"b":"2","a":"1"}`:          `identity {"a":"1","b":"2",}`,
		`"before":{"name":"x","key":"k"},"before_sensitive":{"key":true}`: `before {"key":(sensitive),"name":"x",}`,
		`"before":{"id":"s3cret","n":"x"},"before_sensitive":{"id":true}`: `before {"id":(sensitive),"n":"x",}`,
		`"before":{"id":"user:CANARY"}`:                                   `before {"id":(sensitive),}`,
	} {
		d, err := onlyChange(t, body).Diff()
		if got := d.Identity(); got != want || err != nil {
			t.Errorf("%s: got %s (%v), want %s", body, got, err, want)
		}
	}
}
