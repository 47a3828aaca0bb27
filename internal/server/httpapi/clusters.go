package httpapi

import (
	"context"
	"net/http"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

// created is a response with the Location of the new cluster or run.
type created[T any] struct {
	Location string `header:"Location"`
	Body     T
}

// nameAndBody is a path's {name} and a body. A pointer makes the body optional.
type nameAndBody[T any] struct {
	NameParam
	Body T
}

func orZero[T any](body *T) (value T) {
	if body != nil {
		value = *body
	}
	return value
}

func (h *handler) addClusterRoutes() {
	handle(h, route{
		id: "create-cluster", pattern: "POST /v1/clusters", action: auth.CreateCluster, status: http.StatusCreated,
		summary: "Create a cluster; nothing is built yet",
	}, func(ctx context.Context, c caller, in *struct{ Body api.NewCluster }) (*created[api.Cluster], error) {
		cluster, err := h.Service.CreateCluster(ctx, c.Principal, in.Body)
		return &created[api.Cluster]{"/v1/clusters/" + cluster.Name, cluster}, err
	})

	handle(h, route{
		id: "list-clusters", pattern: "GET /v1/clusters", action: auth.ReadCluster, summary: "List clusters by name",
	}, func(ctx context.Context, c caller, filter *api.ClusterFilter) (*response[api.List[api.Cluster]], error) {
		return respond(h.Service.ListClusters(ctx, c.Principal, *filter))
	})

	handle(h, route{
		id: "get-cluster", pattern: "GET /v1/clusters/{name}", action: auth.ReadCluster, summary: "Get a cluster",
	}, func(ctx context.Context, c caller, in *NameParam) (*response[api.Cluster], error) {
		return respond(h.Service.Cluster(ctx, c.Principal, in.Name))
	})

	handle(h, route{
		id: "update-cluster", pattern: "PATCH /v1/clusters/{name}", action: auth.UpdateCluster,
		summary: "Change a cluster's settings",
	}, func(ctx context.Context, c caller, in *nameAndBody[api.ClusterSettings]) (*response[api.Cluster], error) {
		return respond(h.Service.UpdateCluster(ctx, c.Principal, in.Name, in.Body))
	})

	handle(h, route{
		id: "delete-cluster", pattern: "DELETE /v1/clusters/{name}", action: auth.DeleteCluster,
		status: http.StatusNoContent, summary: "Remove an empty cluster; it never destroys",
	}, func(ctx context.Context, c caller, in *NameParam) (*struct{}, error) {
		return &struct{}{}, h.Service.DeleteCluster(ctx, c.Principal, in.Name)
	})

	handle(h, route{
		id: "recover-cluster", pattern: "POST /v1/clusters/{name}/recover", action: auth.Recover,
		summary: "Lift the hold after an interrupted run, and adopt or discard state that was kept aside",
	}, func(ctx context.Context, c caller, in *nameAndBody[*api.Recovery]) (*response[api.Recovered], error) {
		return respond(h.Service.Recover(ctx, c.Principal, in.Name, orZero(in.Body)))
	})
}
