package store

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/tfguard/tfguard/internal/api"
)

// A Token is a token as stored, which is without its secret.
type Token struct {
	api.Token
	Seq int64
}

const (
	tokenColumns = `seq, id, user_name, role, clusters, expires_at, created_by, created_at`
	selectToken  = `SELECT ` + tokenColumns + ` FROM tokens`
)

func scanToken(r row) (t Token, err error) {
	err = r.into(&t.Seq, &t.ID, &t.User, &t.Role, asJSON(&t.Clusters), optionalTime{&t.ExpiresAt}, &t.CreatedBy,
		timestamp{&t.CreatedAt})
	return t, err
}

// ValidToken returns the token with this hash, unless it is revoked or has expired.
func (c conn) ValidToken(ctx context.Context, hash string) (Token, error) {
	return scanToken(c.get(ctx,
		selectToken+` WHERE hash = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now_us())`, hash))
}

// Tokens lists the tokens that are not revoked, newest first.
func (c conn) Tokens(ctx context.Context, before int64, limit int) ([]Token, error) {
	f := filter{conditions: []string{"revoked_at IS NULL"}}
	f.when(before != 0, "seq < ?", before)
	return collect(ctx, c, scanToken, selectToken+f.page("seq DESC", limit), f.args...)
}

// TokenHistory reports whether any token, and one with this hash, was ever made.
// Until the transaction ends, other replicas that ask have to wait.
func (tx *Tx) TokenHistory(ctx context.Context, hash string) (anyMade, thisMade bool, err error) {
	if err := tx.lockGlobally(ctx); err != nil {
		return false, false, err
	}
	err = tx.get(ctx, `SELECT EXISTS (SELECT 1 FROM tokens), EXISTS (SELECT 1 FROM tokens WHERE hash = $1)`, hash).
		into(&anyMade, &thisMade)
	return anyMade, thisMade, err
}

// AddToken stores a token by its hash.
func (tx *Tx) AddToken(ctx context.Context, t api.NewToken, hash, createdBy string) (Token, error) {
	return scanToken(tx.get(ctx, `
		INSERT INTO tokens (id, hash, user_name, role, clusters, expires_at, created_by, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, now_us()) RETURNING `+tokenColumns,
		"tok-"+strings.ToLower(rand.Text()[:16]), hash, t.User, string(t.Role), patternList(t.Clusters),
		micros(t.ExpiresAt), createdBy))
}

// patternList stores patterns of cluster names as a JSON array, also when there are none.
func patternList(patterns []string) jsonColumn[[]string] {
	return asJSON(new(append([]string{}, patterns...)))
}

// RevokeToken ends a token. Its hash is kept, so that it cannot come back.
func (tx *Tx) RevokeToken(ctx context.Context, id string) (Token, error) {
	return scanToken(tx.get(ctx,
		`UPDATE tokens SET revoked_at = now_us() WHERE id = $1 AND revoked_at IS NULL RETURNING `+tokenColumns, id))
}

// RevokeTokensBy ends every token with this creator.
func (tx *Tx) RevokeTokensBy(ctx context.Context, createdBy string) error {
	return tx.exec(ctx, `UPDATE tokens SET revoked_at = now_us() WHERE created_by = $1 AND revoked_at IS NULL`,
		createdBy)
}
