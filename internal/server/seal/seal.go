// Package seal encrypts what the server stores, with AES-256-GCM.
//
// A sealed value is a format byte, the id of its key, a random nonce and the
// ciphertext. The id lets old values be read while keys are rotated.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	format    = 1
	keySize   = 32
	idSize    = 8
	headerLen = 1 + idSize
)

// A Keyring seals with one key and opens with any of its keys.
type Keyring struct {
	header []byte
	keys   map[string]cipher.AEAD
}

// NewKey returns a random key in the form that NewKeyring takes.
func NewKey() string {
	key := make([]byte, keySize)
	_, _ = rand.Read(key) // never fails
	return base64.StdEncoding.EncodeToString(key)
}

// NewKeyring takes keys of 32 bytes in base64. It seals with the first.
func NewKeyring(current string, others ...string) (*Keyring, error) {
	ring := &Keyring{keys: map[string]cipher.AEAD{}}
	for _, encoded := range append([]string{current}, others...) {
		key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		if err != nil || len(key) != keySize {
			return nil, errors.New("an encryption key must be 32 bytes in base64; `openssl rand -base64 32` makes one")
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(append([]byte("tfguard key id\x00"), key...))
		ring.keys[hex.EncodeToString(sum[:idSize])] = aead
		if ring.header == nil {
			ring.header = append([]byte{format}, sum[:idSize]...)
		}
	}
	return ring, nil
}

// CurrentID names the key that Seal uses.
func (r *Keyring) CurrentID() string { return hex.EncodeToString(r.header[1:]) }

// IDs names all the ring's keys.
func (r *Keyring) IDs() []string { return slices.Sorted(maps.Keys(r.keys)) }

// Prefix is how every value begins that is sealed with the current key.
func (r *Keyring) Prefix() []byte { return slices.Clone(r.header) }

// Has reports whether the ring can open what the key with this id sealed.
func (r *Keyring) Has(id string) bool { return r.keys[id] != nil }

// Seal encrypts plain. Only the same label opens it again, so a value that is
// copied to another row or column of the database is of no use there.
func (r *Keyring) Seal(label string, plain []byte) []byte {
	aead := r.keys[r.CurrentID()]
	sealed := append(make([]byte, 0, headerLen+len(plain)+aead.Overhead()), r.header...)
	return aead.Seal(sealed, nil, plain, []byte(label))
}

// Open decrypts what Seal returned.
func (r *Keyring) Open(label string, sealed []byte) ([]byte, error) {
	id, err := KeyID(sealed)
	if err != nil {
		return nil, fmt.Errorf("decrypt %s: %w", label, err)
	}
	if !r.Has(id) {
		return nil, fmt.Errorf("decrypt %s: this server does not have the key with id %s", label, id)
	}
	plain, err := r.keys[id].Open(nil, nil, sealed[headerLen:], []byte(label))
	if err != nil {
		return nil, fmt.Errorf("decrypt %s: the stored value is damaged", label)
	}
	return plain, nil
}

// KeyID names the key that sealed a value.
func KeyID(sealed []byte) (string, error) {
	if len(sealed) < headerLen || sealed[0] != format {
		return "", errors.New("the stored value is damaged, or from a newer tfguard")
	}
	return hex.EncodeToString(sealed[1:headerLen]), nil
}
