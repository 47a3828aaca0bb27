package console

import (
	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

// waitingShown is how many runs that await approval are shown above the clusters.
const waitingShown = 10

type clustersPage struct {
	Clusters     []api.Cluster
	Search, Next string
	Waiting      api.List[api.Run]
	// Start is set if there is no cluster to show at all.
	Start *firstSteps
}

type firstSteps struct {
	Server, Template      string
	MayPublish, MayCreate bool
}

func (c *Console) showClusters(v *visit) error {
	filter := api.ClusterFilter{Page: api.Page{Cursor: v.query("cursor")}, Search: v.query("search")}
	filter.Search = filter.Search[:min(len(filter.Search), 200)]
	found, err := c.Service.ListClusters(v.ctx, v.Who, filter)
	if err != nil {
		return err
	}
	page := clustersPage{Clusters: found.Items, Search: filter.Search, Next: v.nextPage(found.Next)}
	switch {
	case filter != (api.ClusterFilter{}): // a search, or a later page, shows only clusters
	case len(found.Items) == 0:
		page.Start, err = c.firstSteps(v)
	default:
		page.Waiting, err = c.Service.ListRuns(v.ctx, v.Who, api.RunFilter{
			Page: api.Page{Limit: waitingShown}, Status: api.AwaitingApproval,
		})
	}
	if err != nil {
		return err
	}
	return v.render("clusters", "Clusters", page)
}

func (c *Console) firstSteps(v *visit) (*firstSteps, error) {
	steps := &firstSteps{
		Server: v.origin(), MayPublish: auth.PublishTemplate.Allows(v.Who, ""),
		MayCreate: auth.CreateCluster.Allows(v.Who, ""),
	}
	templates, err := c.Service.ListTemplates(v.ctx, v.Who, api.Page{Limit: 1})
	if len(templates.Items) > 0 {
		steps.Template = templates.Items[0].Name
	}
	return steps, err
}
