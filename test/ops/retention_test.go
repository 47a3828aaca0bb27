package ops

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	st "github.com/tfguard/tfguard/internal/server/servertest"
)

func TestRetentionSparesStatesAndWaitingRuns(t *testing.T) {
	t.Parallel()
	admin := st.NewProcess(t, "", "--plan-retention", "1ms")
	admin.Env = append(admin.Env, "TFGUARD_LOG_RETENTION=30d")
	admin.Start().Publish("nodes", st.Nodes())
	admin.Post("/v1/clusters", `{"name": "prod", "template": "nodes", "require_approval": true}`).Want(http.StatusCreated)
	plan := admin.Run("prod", report.Plan, nil, api.Succeeded)
	built := admin.Run("prod", report.Apply, nil, api.Succeeded)
	admin.Run("prod", report.Apply, `{"variables": {"size": 3}}`, api.Succeeded)
	waiting := admin.Run("prod", report.Destroy, `{"confirm": "prod"}`, api.AwaitingApproval)
	versions := admin.Get("/v1/clusters/prod/state-versions").Body
	st.Eventually(t, "the plan is gone", func() bool { return admin.Get("/v1/runs/"+plan.ID).Status == http.StatusNotFound })
	admin.Get("/v1/runs/"+built.ID+"/logs").Want(http.StatusOK, "Apply complete")

	admin.Kill()
	admin.Env = append(admin.Env, "TFGUARD_LOG_RETENTION=1ms")
	admin.Start()
	st.Eventually(t, "the log is gone", func() bool { return strings.Contains(admin.Get("/v1/runs/"+built.ID+"/logs").Body, "has been removed") })
	equal(t, "the apply's record", admin.Await(built.ID, api.Succeeded), built)
	equal(t, "the states", admin.Get("/v1/clusters/prod/state-versions").Body, versions)
	admin.Get("/v1/runs/"+waiting.ID+"/logs").Want(http.StatusOK, "3 to destroy")
	admin.As("reviewer", "destroyer").Post("/v1/runs/"+waiting.ID+"/approve", api.Approval{Fingerprint: waiting.Report.Fingerprint}).Want(http.StatusOK)
	admin.Await(waiting.ID, api.Succeeded)
}

func TestARetentionMustBeATime(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for _, value := range []string{"30", "-1h", "1.5d", "999999d", "soon"} {
		sh.refuses("TFGUARD_PLAN_RETENTION="+value+" tfguard serve --listen 127.0.0.1:0", "TFGUARD_PLAN_RETENTION: give a time such as 90d")
	}
}
