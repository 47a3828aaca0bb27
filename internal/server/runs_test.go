package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

// replicas returns one server on SQLite, and on PostgreSQL that one and another.
func replicas(t *testing.T, database string, options ...func(*server.Config)) (first, second *st.Server) {
	t.Helper()
	first = st.Start(t, database, options...)
	if database == "" {
		return first, first
	}
	return first, st.Start(t, database, options...)
}

// Each run adds an object, whose provisioner writes down what the engine really did.
func TestTwentyUsersOnTenClusters(t *testing.T) {
	t.Parallel()
	const users, clusters, rounds = 20, 10, 2
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		marks := t.TempDir()
		admin, other := replicas(t, database)
		admin.Publish("marks", st.Files{"main.tf": fmt.Sprintf(`
			variable "cluster" {}
			variable "marks" { type = map(bool) }
			resource "terraform_data" "mark" {
			  for_each = var.marks
			  provisioner "local-exec" {
			    working_dir = %q
			    command     = "echo begin ${each.key} >> ${var.cluster}; sleep 0.1; echo end ${each.key} >> ${var.cluster}"
			  }
			}`, marks)})
		for i := range clusters {
			admin.CreateCluster(fmt.Sprint("c", i), "marks", fmt.Sprintf(`{"cluster": "c%d"}`, i))
		}
		var (
			markOf sync.Map
			all    sync.WaitGroup
		)
		for i := range users {
			user := []*st.Server{admin, other}[i/clusters].As(fmt.Sprint("user", i), api.Operator)
			all.Go(func() {
				for round := range rounds {
					mark := fmt.Sprint("u", i, "r", round)
					markOf.Store(user.Submit(fmt.Sprint("c", (i+round)%clusters), report.Apply, `{"variables": {"marks": {"`+mark+`": true}}}`).ID, mark)
				}
			})
		}
		all.Wait()

		for i := range clusters {
			name := fmt.Sprint("c", i)
			var want string
			var previous api.Run
			for _, queued := range slices.Backward(st.Decode[api.List[api.Run]](admin.Get("/v1/clusters/"+name+"/runs"), http.StatusOK).Items) {
				run := other.Await(queued.ID, api.Succeeded)
				if previous.ID != "" && (run.StartedAt.Before(*previous.FinishedAt) || run.CreatedAt.Before(previous.CreatedAt)) {
					t.Errorf("%+v overlaps or overtakes %+v", run, previous)
				}
				mark, _ := markOf.Load(run.ID)
				want, previous = want+fmt.Sprintf("begin %s\nend %[1]s\n", mark), run
			}
			equal(t, "what the engine did in "+name, readFile(t, marks, name), want)
			equal(t, "objects in "+name, admin.Cluster(name).Objects, users*rounds/clusters)
		}
	})
}

func TestAnotherReplicaStreamsTheLogAndCancels(t *testing.T) {
	t.Parallel()
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		gate := st.NewGate(t)
		admin := st.Start(t, database)
		if database != "" {
			admin = st.Start(t, database, noWorkers)
		}
		admin.Publish("gated", gate.Template())
		admin.Publish("nodes", st.Nodes())
		admin.CreateCluster("prod", "gated", "")
		admin.CreateCluster("staging", "nodes", "")
		run, skipped := admin.Submit("prod", report.Apply, nil), admin.Submit("prod", report.Apply, nil)
		logs := "/v1/runs/" + run.ID + "/logs"
		streamed := make(chan st.Response, 1)
		go func() {
			response, _ := admin.Try(http.MethodGet, logs, nil, "Accept", "text/event-stream") // a failure shows as a missing end
			streamed <- response
		}()
		st.Eventually(t, "the log shows the apply at the gate", func() bool { return strings.Contains(admin.Get(logs).Body, "(local-exec): at the gate") })

		admin.Run("staging", report.Apply, nil, api.Succeeded) // other clusters do not wait
		admin.Get("/v1/runs/"+run.ID+"?wait=50ms").Want(http.StatusOK, `"status":"applying"`)
		admin.Do(http.MethodPut, "/v1/clusters/prod/state", "{}").Want(http.StatusConflict, run.ID)
		admin.Post("/v1/runs/"+skipped.ID+"/cancel", nil).Want(http.StatusOK, `"status":"canceled"`)
		admin.Post("/v1/runs/"+run.ID+"/cancel", nil).Want(http.StatusOK)
		equal(t, "who canceled", admin.Await(run.ID, api.Failed).CanceledBy, "admin")

		events := strings.SplitAfter((<-streamed).Body, "\n\n")
		equal(t, "the last event", events[max(0, len(events)-2)], "event: end\ndata: failed\n\n")
		lines := slices.DeleteFunc(events, func(event string) bool { return !strings.HasPrefix(event, "id: ") })
		var text string
		for _, event := range lines {
			_, line, _ := strings.Cut(event, "\ndata: ")
			text += strings.TrimSuffix(line, "\n")
		}
		equal(t, "the streamed log", text, admin.Get(logs).Body)
		id := strings.Fields(lines[4])[1]
		equal(t, "the resumed stream", admin.Get(logs, "Accept", "text/event-stream", "Last-Event-ID", id).Body, strings.Join(lines[5:], "")+"event: end\ndata: failed\n\n")

		// The engine saved its state, in which the object in flight is tainted.
		equal(t, "held", admin.Cluster("prod").Held, false)
		admin.Run("prod", report.Apply, nil, api.Refused)
		admin.Post("/v1/clusters/prod/untaint", `{"address": "terraform_data.first"}`).Want(http.StatusUnprocessableEntity, "these are: terraform_data.gated")
		admin.Post("/v1/clusters/prod/untaint", `{"address": "terraform_data.gated"}`).Want(http.StatusOK)
		equal(t, "changes", admin.Run("prod", report.Apply, nil, api.Succeeded).Report.Changes, false)
	})
}

func TestCancelWhilePlanningChangesNothing(t *testing.T) {
	t.Parallel()
	gate := st.NewGate(t)
	admin := st.Start(t, "", func(c *server.Config) { c.Engine.Name = gate.Engine() })
	admin.Publish("nodes", st.Nodes())
	admin.CreateCluster("prod", "nodes", "")
	run := admin.Submit("prod", report.Apply, `{"variables": {"size": 5}}`)
	gate.Await()
	admin.Post("/v1/runs/"+run.ID+"/cancel", nil).Want(http.StatusOK)
	equal(t, "the error", admin.Await(run.ID, api.Canceled).Error, "canceled by admin")
	equal(t, "variables", admin.Cluster("prod").Variables, api.Variables{})
}

func TestApprovalThatIsTurnedOnDuringThePlanStopsADestroy(t *testing.T) {
	t.Parallel()
	gate := st.NewGate(t)
	admin := st.Start(t, "", func(c *server.Config) { c.Engine.Name = gate.Engine() })
	admin.Publish("nodes", st.Nodes())
	admin.CreateCluster("prod", "nodes", "")
	admin.Do(http.MethodPut, "/v1/clusters/prod/state", `{"version": 4, "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "terraform_data",
		"name": "old", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "1"}}]}]}`).Want(http.StatusOK)
	run := admin.Submit("prod", report.Destroy, `{"confirm": "prod"}`)
	gate.Await()
	admin.Do(http.MethodPatch, "/v1/clusters/prod", `{"require_approval": true}`).Want(http.StatusOK)
	gate.Open()
	admin.Await(run.ID, api.AwaitingApproval)
	equal(t, "objects", admin.Cluster("prod").Objects, 1)
}

func TestStateIsAdoptedRepairedAndKept(t *testing.T) {
	t.Parallel()
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		admin := st.Start(t, database)
		admin.Publish("nodes", st.Nodes())
		admin.CreateCluster("old", "nodes", "")
		admin.CreateCluster("new", "nodes", "")
		admin.Run("old", report.Apply, nil, api.Succeeded)
		const state = "/v1/clusters/new/state"
		original := admin.Get("/v1/clusters/old/state").Want(http.StatusOK).Body

		admin.Do(http.MethodPut, state, original[:len(original)/2]).Want(http.StatusUnprocessableEntity, "cut off")
		adopted := st.Decode[api.StateVersion](admin.Do(http.MethodPut, state, "\uFEFF"+original), http.StatusOK)
		equal(t, "the adopted state", admin.Get(state).Body, original)
		equal(t, "objects to create", admin.Run("new", report.Apply, `{"variables": {"size": 3}}`, api.Succeeded).Report.Summary.Create, 1)
		equal(t, "the earlier version", admin.Get(fmt.Sprint(state, "?serial=", adopted.Serial)).Body, original)

		serial := admin.Cluster("new").Serial
		admin.Do(http.MethodPut, state, original).Want(http.StatusConflict, fmt.Sprint("?replaces=", serial))
		admin.Do(http.MethodPut, fmt.Sprint(state, "?replaces=", adopted.Serial), original).Want(http.StatusConflict)
		repaired := st.Decode[api.StateVersion](admin.Do(http.MethodPut, fmt.Sprint(state, "?replaces=", serial), original), http.StatusOK)
		equal(t, "the repaired state's serial", repaired.Serial, serial+1)
		equal(t, "objects to create", admin.Run("new", report.Plan, nil, api.Succeeded).Report.Summary.Create, 1)

		versions := st.Decode[api.List[api.StateVersion]](admin.Get(state+"-versions"), http.StatusOK).Items
		adopted.Current = false
		equal(t, "the newest and oldest versions", []api.StateVersion{versions[0], versions[len(versions)-1]}, []api.StateVersion{repaired, adopted})
	})
}
