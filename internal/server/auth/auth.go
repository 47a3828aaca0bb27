// Package auth says who a caller is and what each role may do.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/tfguard/tfguard/internal/api"
)

// ValidPattern reports whether pattern has only * and the characters of a cluster's name.
func ValidPattern(pattern string) bool {
	return pattern != "" && len(pattern) <= 63 &&
		strings.Trim(pattern, "abcdefghijklmnopqrstuvwxyz0123456789_-*") == ""
}

// ErrUnknown is an Authenticator's answer to a credential that is not of its kind.
var ErrUnknown = errors.New("the token is unknown, expired or revoked")

// An Authenticator turns a bearer credential into a principal. Errors that do
// not wrap ErrUnknown mean that it could not tell.
type Authenticator interface {
	Authenticate(ctx context.Context, credential string) (api.Principal, error)
}

// NewToken returns a random token, with a prefix for secret scanners to find.
func NewToken() string { return "tfg_" + strings.ToLower(rand.Text()+rand.Text()) }

// HashToken returns the form in which a token is stored. Tokens are random, so
// a slow hash would add nothing.
func HashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
