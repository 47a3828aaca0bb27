package auth

// An Action is something that a caller can ask of the server.
type Action struct {
	Name string // as it appears in the audit trail
	Role Role   // the weakest role that may
	// ServerWide actions reach past any list of clusters (a template is code,
	// and a new token could name any cluster), so a limited principal may not.
	ServerWide bool
}

// Every action, with who may take it.
var (
	SignIn       = Action{Name: "session.start", Role: Viewer}
	SignOut      = Action{Name: "session.end", Role: Viewer}
	ReadSelf     = Action{Name: "self.read", Role: Viewer}
	ReadTemplate = Action{Name: "template.read", Role: Viewer}
	ReadCluster  = Action{Name: "cluster.read", Role: Viewer}
	ReadRun      = Action{Name: "run.read", Role: Viewer}
	ReadOutputs  = Action{Name: "outputs.read", Role: Viewer}
	CheckPlan    = Action{Name: "plan.check", Role: Viewer}
	ReadMetrics  = Action{Name: "metrics.read", Role: Viewer, ServerWide: true}

	CreateCluster = Action{Name: "cluster.create", Role: Operator}
	Plan          = Action{Name: "run.plan", Role: Operator}
	Apply         = Action{Name: "run.apply", Role: Operator}
	Cancel        = Action{Name: "run.cancel", Role: Operator}

	Destroy       = Action{Name: "run.destroy", Role: Destroyer}
	AllowDestroy  = Action{Name: "run.allow_destroy", Role: Destroyer}
	Approve       = Action{Name: "run.approve", Role: Destroyer}
	DeleteCluster = Action{Name: "cluster.delete", Role: Destroyer}

	UpdateCluster        = Action{Name: "cluster.update", Role: Admin}
	Recover              = Action{Name: "cluster.recover", Role: Admin}
	PickOlderTemplate    = Action{Name: "template.pick_older", Role: Admin}
	ReadSensitiveOutputs = Action{Name: "outputs.read_sensitive", Role: Admin}
	ReadState            = Action{Name: "state.read", Role: Admin}
	WriteState           = Action{Name: "state.write", Role: Admin}
	Untaint              = Action{Name: "state.untaint", Role: Admin}
	ReadAudit            = Action{Name: "audit.read", Role: Admin}
	PublishTemplate      = Action{Name: "template.publish", Role: Admin, ServerWide: true}
	CreateToken          = Action{Name: "token.create", Role: Admin, ServerWide: true}
	ListTokens           = Action{Name: "token.list", Role: Admin, ServerWide: true}
	RevokeToken          = Action{Name: "token.revoke", Role: Admin, ServerWide: true}
)
