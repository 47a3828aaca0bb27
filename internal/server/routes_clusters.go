package server

import (
	"context"
	"net/http"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

// located is an answer that says where the new thing is.
type located[T any] struct {
	Location string `header:"Location"`
	Body     T
}

// namedWith is a path's {name} and a body. A pointer makes the body optional.
type namedWith[T any] struct {
	Named
	Body T
}

func orZero[T any](body *T) (value T) {
	if body != nil {
		value = *body
	}
	return value
}

func (s *Server) addClusterRoutes() {
	handle(s, route{id: "create-cluster", method: http.MethodPost, path: "/v1/clusters", action: auth.CreateCluster, status: http.StatusCreated, summary: "Create a cluster; nothing is built yet"},
		func(ctx context.Context, c caller, in *struct{ Body api.NewCluster }) (*located[api.Cluster], error) {
			cluster, err := s.Service.CreateCluster(ctx, c.Principal, in.Body)
			return &located[api.Cluster]{"/v1/clusters/" + cluster.Name, cluster}, err
		})

	handle(s, route{id: "list-clusters", method: http.MethodGet, path: "/v1/clusters", action: auth.ReadCluster, summary: "List clusters by name"},
		func(ctx context.Context, c caller, filter *api.ClusterFilter) (*reply[api.List[api.Cluster]], error) {
			return answer(s.Service.ListClusters(ctx, c.Principal, *filter))
		})

	handle(s, route{id: "get-cluster", method: http.MethodGet, path: "/v1/clusters/{name}", action: auth.ReadCluster, summary: "Get a cluster"},
		func(ctx context.Context, c caller, in *Named) (*reply[api.Cluster], error) {
			return answer(s.Service.Cluster(ctx, c.Principal, in.Name))
		})

	handle(s, route{id: "update-cluster", method: http.MethodPatch, path: "/v1/clusters/{name}", action: auth.UpdateCluster, summary: "Change a cluster's settings"},
		func(ctx context.Context, c caller, in *namedWith[api.ClusterSettings]) (*reply[api.Cluster], error) {
			return answer(s.Service.UpdateCluster(ctx, c.Principal, in.Name, in.Body))
		})

	handle(s, route{id: "delete-cluster", method: http.MethodDelete, path: "/v1/clusters/{name}", action: auth.DeleteCluster, status: http.StatusNoContent, summary: "Remove an empty cluster; it never destroys"},
		func(ctx context.Context, c caller, in *Named) (*struct{}, error) {
			return &struct{}{}, s.Service.DeleteCluster(ctx, c.Principal, in.Name)
		})

	handle(s, route{id: "recover-cluster", method: http.MethodPost, path: "/v1/clusters/{name}/recover", action: auth.Recover, summary: "Lift the hold after an interrupted run, and adopt or discard state that was kept aside"},
		func(ctx context.Context, c caller, in *namedWith[*api.Recovery]) (*reply[api.Recovered], error) {
			return answer(s.Service.Recover(ctx, c.Principal, in.Name, orZero(in.Body)))
		})
}
