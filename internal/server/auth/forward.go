package auth

import "github.com/tfguard/tfguard/internal/api"

// Principal is api.Principal.
type Principal = api.Principal // FORWARD: use api.Principal

// Roles that the command line's tests name.
const Viewer, Destroyer = api.Viewer, api.Destroyer // FORWARD: use api.Viewer and api.Destroyer
