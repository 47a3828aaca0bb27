package auth

import "github.com/tfguard/tfguard/internal/api"

// Principal is api.Principal.
type Principal = api.Principal // FORWARD: use api.Principal

// Roles that the command line's tests name.
const (
	Viewer    = api.Viewer    // FORWARD: use api.Viewer
	Destroyer = api.Destroyer // FORWARD: use api.Destroyer
)
