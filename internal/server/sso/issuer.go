package sso

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/tfguard/tfguard/internal/server/service"
)

const (
	issuerPatience = 5 * time.Second
	// keyLifetime is how long a key that the issuer has withdrawn may still be trusted.
	keyLifetime = 10 * time.Minute
	// fetchInterval keeps a flood of bad tokens from becoming a flood of requests to the issuer.
	fetchInterval = time.Second
)

type issuer struct {
	issuerSettings

	discovering singleflight.Group
	mu          sync.Mutex
	known       *discovery
}

// A discovery is what an issuer says of itself.
type discovery struct {
	endpoint oauth2.Endpoint
	keys     oidc.KeySet
	expires  time.Time
}

func (i *issuer) discover(ctx context.Context) (*discovery, error) {
	if d := i.remembered(); d != nil {
		return d, nil
	}
	found, err, _ := i.discovering.Do("", func() (any, error) { return i.ask(context.WithoutCancel(ctx)) })
	if err != nil {
		return nil, i.unavailable(err)
	}
	return found.(*discovery), nil
}

func (i *issuer) remembered() *discovery {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.known == nil || time.Now().After(i.known.expires) {
		return nil
	}
	return i.known
}

func (i *issuer) ask(ctx context.Context) (*discovery, error) {
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Timeout: issuerPatience}), i.URL)
	if err != nil {
		return nil, err
	}
	var config oidc.ProviderConfig
	if err := provider.Claims(&config); err != nil {
		return nil, err
	}
	if address, _, _ := strings.Cut(config.JWKSURL, "?"); !private(address) {
		return nil, fmt.Errorf("its jwks_uri %q is not https", config.JWKSURL)
	}
	keyClient := &http.Client{Timeout: issuerPatience, Transport: &pacedTransport{}}
	d := &discovery{provider.Endpoint(), oidc.NewRemoteKeySet(oidc.ClientContext(ctx, keyClient), config.JWKSURL), time.Now().Add(keyLifetime)}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.known = d
	return d, nil
}

// verify checks a token's signature, issuer, audience and times.
func (i *issuer) verify(ctx context.Context, raw, audience string) (*oidc.IDToken, error) {
	d, err := i.discover(ctx)
	if err != nil {
		return nil, err
	}
	// The verifier would hide whether it was the token that failed, or the issuer.
	_, err = d.keys.VerifySignature(ctx, raw)
	if errors.As(err, new(*url.Error)) || ctx.Err() != nil {
		return nil, i.unavailable(err)
	}
	if err != nil {
		return nil, rejected("no key of %s made its signature", i.Name)
	}
	algorithms := []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.EdDSA}
	token, err := oidc.NewVerifier(i.URL, d.keys, &oidc.Config{ClientID: audience, SupportedSigningAlgs: algorithms}).Verify(ctx, raw)
	if err != nil {
		return nil, rejected("%s", strings.TrimPrefix(err.Error(), "oidc: "))
	}
	return token, nil
}

// unavailable tells the caller to try again, and keeps the cause for the log.
func (i *issuer) unavailable(cause error) error {
	return errors.Join(service.Errorf(service.Unavailable, "the issuer %s does not answer as it should; try again, or use a tfguard token", i.Name), cause)
}

// pacedTransport fetches keys no more than once in a fetchInterval. The key set
// makes one request at a time, whose answer serves all who wait.
type pacedTransport struct {
	mu   sync.Mutex
	last time.Time
}

func (t *pacedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.mu.Lock()
	time.Sleep(time.Until(t.last.Add(fetchInterval)))
	t.last = time.Now()
	t.mu.Unlock()
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		return nil, errors.Join(errors.New(response.Status), response.Body.Close())
	}
	return response, err
}
