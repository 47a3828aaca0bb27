package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/server/sso/ssotest"
	"github.com/tfguard/tfguard/internal/testenv"
)

// shortLife is long enough to sign in on a busy machine.
const shortLife = 20 * time.Second

func TestASessionEndsWithItsTokenOnEveryReplica(t *testing.T) {
	t.Parallel()
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		admin := st.Start(t, database)
		replica := admin
		if database != "" {
			replica = st.Start(t, database)
		}
		session := func(expires *time.Time) (api.Token, *visitor) {
			token := st.Decode[api.Token](admin.Post("/v1/tokens", api.NewToken{User: "reader", Role: api.Viewer, ExpiresAt: expires}), http.StatusCreated)
			v := signedIn(t, st.NewClient(t, admin.URL, token.Token)).at(replica.URL)
			equal(t, "a session at the replica", v.get("/").path, "/")
			return token, v
		}
		token, v := session(nil)
		admin.Do(http.MethodDelete, "/v1/tokens/"+token.ID, nil).Want(http.StatusNoContent)
		equal(t, "after revocation", v.get("/").path, "/sign-in")

		_, v = session(nil)
		address, _ := url.Parse(admin.URL) // the server made it
		cookies := v.client.Jar.Cookies(address)
		v.submit("/sign-out")
		v.client.Jar.SetCookies(address, cookies)
		equal(t, "a kept cookie after sign-out", v.at(admin.URL).get("/").path, "/sign-in")

		_, v = session(new(time.Now().Add(shortLife)))
		st.Eventually(t, "the session ends with its token", func() bool { time.Sleep(time.Second / 2); return v.get("/").path == "/sign-in" })
	})
}

func TestCookiesHeadersAndCrossSiteWrites(t *testing.T) {
	t.Parallel()
	admin := st.Start(t, "")
	admin.Publish("nodes", st.Nodes())
	admin.CreateCluster("lab", "nodes", "")
	signIn := url.Values{"token": {admin.Token}}
	for _, proto := range []string{"http", "https"} {
		answer := newVisitor(t, admin.URL).stepwise().post("/sign-in", signIn, "X-Forwarded-Proto", proto)
		cookie, err := http.ParseSetCookie(answer.header.Get("Set-Cookie"))
		if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != (proto == "https") || strings.Contains(cookie.Value, admin.Token) {
			t.Fatalf("over %s the cookie is %v, %v", proto, cookie, err)
		}
		st.NewClient(t, admin.URL, cookie.Value).Get("/v1/clusters").Want(http.StatusUnauthorized)
	}
	v, stranger := signedIn(t, admin.Client), newVisitor(t, admin.URL)
	v.get("/v1/clusters").want(http.StatusUnauthorized)
	for path, status := range map[string]int{"/": 200, "/sign-in": 200, "/clusters/lab": 200, "/clusters/%00%ff": 404, "/nothing": 404, "/sign-in/sso": 404, "/sign-out": 405, "/?cursor=x": 422, "/audit?user=%00%ff": 200} {
		header := v.get(path).want(status, "<!doctype html>").lacks("style=", "<style", "onclick").header
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
		equal(t, "the caching of "+path, header.Get("Cache-Control"), "no-store")
	}
	equal(t, "an unknown route of the API", v.get("/v1/nothing").header.Get("Content-Type"), "application/problem+json")

	mine, theirs := v.get("/").field("csrf"), signedIn(t, admin.Client).get("/").field("csrf")
	for _, path := range []string{"/sign-out", "/clusters/lab", "/clusters/lab/destroy", "/clusters/lab/recover", "/runs/x/approve", "/runs/x/cancel", "/runs/x/apply"} {
		form := url.Values{"confirm": {"lab"}}
		equal(t, "a stranger at "+path, stranger.post(path, form).path, "/sign-in")
		v.post(path, form).want(http.StatusForbidden, "another session")
		form.Set("csrf", theirs)
		v.post(path, form).want(http.StatusForbidden, "another session")
		form.Set("csrf", mine)
		v.post(path, form, "Origin", "https://other.example").want(http.StatusForbidden, "another site")
		v.post(path, form, "Sec-Fetch-Site", "same-site").want(http.StatusForbidden, "another site")
	}
	stranger.post("/sign-in", signIn, "Sec-Fetch-Site", "cross-site").want(http.StatusForbidden)
	v.post("/clusters/lab", url.Values{"csrf": {mine}, "var.image": {strings.Repeat("x", 1<<20)}}).want(http.StatusRequestEntityTooLarge)
	equal(t, "the last run", admin.Cluster("lab").LastRun, nil)

	for next, want := range map[string]string{"/audit?user=a": "/audit?user=a", "//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/", "https://other.example": "/", "/a/..//other.example": "/other.example"} {
		signIn.Set("next", next)
		equal(t, "where "+next+" leads", stranger.stepwise().post("/sign-in", signIn).header.Get("Location"), want)
	}
	if log := admin.Log.String(); strings.Contains(log, admin.Token) || !strings.Contains(log, "route=/clusters/{name}") {
		t.Errorf("the log should have routes and no token:\n%s", log)
	}
}

func TestSingleSignOnAcrossReplicas(t *testing.T) {
	t.Parallel()
	issuer, database := ssotest.Start(t), testenv.StartPostgres(t).URL()
	issuer.Down.Store(true)
	admin := st.Start(t, database, trusting(t, issuer, "operator"))
	replica := st.Start(t, database, func(c *server.Config) {
		c.OIDCConfig, c.OIDCClientSecret = admin.Config.OIDCConfig, ssotest.ClientSecret
	})
	job := st.NewClient(t, replica.URL, issuer.Token(ssotest.Person("ci", "sre")))
	job.Get("/v1/whoami").Want(http.StatusServiceUnavailable, "Example")
	v := newVisitor(t, replica.URL)
	v.get("/sign-in/sso").want(http.StatusServiceUnavailable, "does not answer", "Sign in with a token")
	signedIn(t, admin.Client)
	admin.Get("/readyz").Want(http.StatusOK)

	issuer.Down.Store(false)
	job.Get("/v1/whoami").Want(http.StatusOK, `{"user":"ci@example.com","role":"operator","clusters":["prod-*"]}`)
	job.Get("/v1/clusters/lab").Want(http.StatusForbidden)
	st.NewClient(t, admin.URL, issuer.Token(ssotest.Person("guest"))).Get("/v1/clusters").Want(http.StatusForbidden, "has no role")
	issuer.SignInAs(ssotest.Person("guest"))
	v.get("/sign-in/sso").want(http.StatusForbidden, "guest@example.com has no role")
	admin.Get("/v1/audit?user=guest@example.com").Want(http.StatusOK, "session.start", "denied")
	v.get("/sign-in/callback?state=x&code=y").want(http.StatusUnauthorized, "did not begin in this browser")

	// The replica begins the sign-in, and the issuer sends the browser to the other.
	issuer.SignInAs(ssotest.Person("owner", "sre"))
	v.get("/sign-in/sso?next="+url.QueryEscape("/?search=a&b")).want(http.StatusOK, "owner@example.com", `value="a"`)
	issuer.Down.Store(true)
	equal(t, "a session while the issuer is down", v.get("/").path, "/")
	equal(t, "a session under other grants", v.at(st.Start(t, database, trusting(t, issuer, "viewer")).URL).get("/").path, "/sign-in")
	equal(t, "a session with no issuer", v.at(st.Start(t, database).URL).get("/").path, "/sign-in")

	issuer.Down.Store(false)
	issuer.SignInAs(ssotest.Person("owner", "sre").With("exp", time.Now().Add(shortLife).Unix()))
	equal(t, "a short session", v.get("/sign-in/sso").path, "/")
	st.Eventually(t, "the session ends with its ID token", func() bool { time.Sleep(time.Second / 2); return v.get("/").path == "/sign-in" })
	if log := admin.Log.String() + replica.Log.String(); strings.Contains(log, ssotest.ClientSecret) || strings.Contains(log, job.Token) {
		t.Errorf("the log has a secret:\n%s", log)
	}
}

func TestOnePersonCannotApproveUnderASecondIdentity(t *testing.T) {
	t.Parallel()
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		issuer, owner := ssotest.Start(t), ssotest.Person("owner", "sre")
		admin := st.Start(t, database, trusting(t, issuer, "destroyer"))
		admin.Publish("nodes", st.Nodes())
		admin.Post("/v1/clusters", `{"name": "prod-1", "template": "nodes", "require_approval": true}`).Want(http.StatusCreated)
		admin.Run("prod-1", report.Apply, nil, api.Succeeded)
		run := st.NewClient(t, admin.URL, issuer.Token(owner)).Run("prod-1", report.Destroy, `{"confirm": "prod-1"}`, api.AwaitingApproval)
		approve, fingerprint := "/runs/"+run.ID+"/approve", run.Report.Fingerprint

		renamed := owner.With("email", "renamed@example.com")
		for _, same := range []*st.Client{admin.As("owner", api.Admin), admin.As("Owner+2@example.com", api.Destroyer), st.NewClient(t, admin.URL, issuer.Token(renamed))} {
			same.Post("/v1"+approve, fmt.Sprintf(`{"fingerprint": %q}`, fingerprint)).Want(http.StatusForbidden, "someone else")
		}
		v := newVisitor(t, admin.URL)
		issuer.SignInAs(renamed)
		v.get("/sign-in/sso?next=/runs/"+run.ID).want(http.StatusOK, "Someone else must approve").lacks(`id="approve"`)
		v.submit(approve, "fingerprint", fingerprint).want(http.StatusForbidden, "someone else")

		reviewer := signedIn(t, admin.As("reviewer", api.Destroyer))
		equal(t, "the form's fingerprint", reviewer.get("/runs/"+run.ID).field("fingerprint"), fingerprint)
		reviewer.submit(approve).want(http.StatusConflict, "not the fingerprint")
		reviewer.submit(approve, "fingerprint", "0123456789abcdef0123").want(http.StatusConflict, "not the fingerprint")
		reviewer.submit("/runs/"+run.ID+"/cancel").want(http.StatusOK, "Canceled: destroy of prod-1")
		reviewer.submit(approve, "fingerprint", fingerprint).want(http.StatusConflict, "does not await approval")
		equal(t, "objects", admin.Cluster("prod-1").Objects, 2)
	})
}
