package sso

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
	"github.com/tfguard/tfguard/internal/text/glob"
)

// claims are what a verified token says of an account.
type claims map[string]json.RawMessage

// values returns a claim's texts: one for a string, a number or a boolean, and
// several for a list. A name with dots may also be a path into objects.
func (c claims) values(name string) []string {
	raw, found := c[name]
	if first, rest, nested := strings.Cut(name, "."); !found && nested {
		var inner claims
		if json.Unmarshal(c[first], &inner) != nil {
			return nil
		}
		return inner.values(rest)
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		items = []json.RawMessage{raw}
	}
	var texts []string
	for _, item := range items {
		var text string
		if json.Unmarshal(item, &text) != nil && !bytes.ContainsAny(item, "{[") {
			text = string(item)
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (g grant) matches(c claims) bool {
	for name, pattern := range g.Claims {
		if !slices.ContainsFunc(c.values(name), func(value string) bool { return glob.Match(pattern, value) }) {
			return false
		}
	}
	return true
}

// principal names the account and finds its role. With no grant that matches, it has none, and may do nothing.
func (s issuerSettings) principal(token *oidc.IDToken) (api.Principal, error) {
	var c claims
	if err := token.Claims(&c); err != nil || token.Subject == "" {
		return api.Principal{}, rejected("it has no sub claim")
	}
	// At many issuers anyone can type any address into their profile.
	if !slices.Equal(c.values("email_verified"), []string{"true"}) {
		if s.UserClaim == "email" {
			return api.Principal{}, rejected("%s does not say that the account's email address is verified", s.Name)
		}
		delete(c, "email")
	}
	names := c.values(s.UserClaim)
	if len(names) != 1 || !auth.ValidUser(cmp.Or(s.Names[names[0]], names[0])) {
		return api.Principal{}, rejected("its %s claim must be one name of 1 to 200 printable characters", s.UserClaim)
	}
	p := api.Principal{User: cmp.Or(s.Names[names[0]], names[0]), Subject: s.URL + " " + token.Subject}
	p.Role, p.Clusters = s.access(c)
	return p, nil
}

// access returns the role of the first grant that matches, on the clusters of
// every matching grant of at least that role. So no cluster gets more than some grant gives it.
func (s issuerSettings) access(c claims) (role api.Role, clusters []string) {
	for _, g := range s.Grants {
		if !g.matches(c) {
			continue
		}
		role = cmp.Or(role, api.Role(g.Role))
		if !api.Role(g.Role).Includes(role) {
			continue
		}
		if g.Clusters == nil {
			return role, []string{}
		}
		clusters = append(clusters, *g.Clusters...)
	}
	slices.Sort(clusters)
	return role, slices.Compact(clusters)
}
