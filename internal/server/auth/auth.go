// Package auth says who a caller is and what each role may do.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/text/glob"
)

// A Role may do all that the roles before it may.
type Role string

// The roles, weakest first.
const (
	Viewer    Role = "viewer"
	Operator  Role = "operator"
	Destroyer Role = "destroyer"
	Admin     Role = "admin"
)

func (r Role) rank() int { return slices.Index([]Role{Viewer, Operator, Destroyer, Admin}, r) }

// Valid reports whether r is one of the roles.
func (r Role) Valid() bool { return r.rank() >= 0 }

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool { return other.Valid() && r.rank() >= other.rank() }

// A Principal is an authenticated caller. The zero value may do nothing.
type Principal struct {
	User string `json:"user"`
	Role Role   `json:"role" enum:"viewer,operator,destroyer,admin"`
	// Clusters are patterns in which * stands for any run of characters.
	Clusters []string `json:"clusters" doc:"Patterns of cluster names. Empty means every cluster."`
	// Subject names the account at an OIDC issuer, which stays the same when its name changes.
	Subject string `json:"-"`
}

// Reaches reports whether the cluster is among those that p names.
func (p Principal) Reaches(cluster string) bool {
	return len(p.Clusters) == 0 || glob.MatchAny(p.Clusters, cluster)
}

// Check returns nil if p may take the action on the cluster, and otherwise the
// reason why not. Without a cluster it checks the role alone.
func (p Principal) Check(action Action, cluster string) error {
	switch {
	case p.Role == "":
		return fmt.Errorf("%s has no role on this server; an admin can add a grant that matches the account's claims", p.User)
	case !p.Role.Includes(action.Role):
		return fmt.Errorf("%s needs the %s role, and %s has the %s role", action.Name, action.Role, p.User, p.Role)
	case action.ServerWide && len(p.Clusters) > 0 && !slices.Contains(p.Clusters, "*"):
		return fmt.Errorf("%s concerns every cluster, and %s is limited to %s", action.Name, p.User, strings.Join(p.Clusters, ", "))
	case cluster != "" && !p.Reaches(cluster):
		return fmt.Errorf("%s is limited to the clusters %s", p.User, strings.Join(p.Clusters, ", "))
	}
	return nil
}

// May is Check for callers that need no reason.
func (p Principal) May(action Action, cluster string) bool { return p.Check(action, cluster) == nil }

// ValidPattern reports whether pattern holds only * and the characters of a name.
func ValidPattern(pattern string) bool {
	return pattern != "" && len(pattern) <= 63 && strings.Trim(pattern, "abcdefghijklmnopqrstuvwxyz0123456789_-*") == ""
}

// ErrUnknown is an Authenticator's answer to a credential that it does not
// accept. The next Authenticator is then asked.
var ErrUnknown = errors.New("the token is unknown, expired or revoked")

// An Authenticator turns a bearer credential into a principal. Errors that do
// not wrap ErrUnknown mean that it could not tell.
type Authenticator interface {
	Authenticate(ctx context.Context, credential string) (Principal, error)
}

// NewToken returns a random token, with a prefix for secret scanners to find.
func NewToken() string { return "tfg_" + strings.ToLower(rand.Text()+rand.Text()) }

// HashToken returns the form in which a token is stored. Tokens are random, so
// a slow hash would add nothing.
func HashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
