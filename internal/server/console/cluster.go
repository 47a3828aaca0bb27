package console

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run/outputs"
	"github.com/tfguard/tfguard/internal/server/auth"
	"github.com/tfguard/tfguard/internal/server/httpapi"
)

const runsPerPage = 15

type clusterPage struct {
	api.Cluster
	Runs    []api.Run
	Next    string
	Outputs outputs.Outputs
	// OutputsProblem is shown in place of the outputs if the state cannot be read.
	OutputsProblem string
	Inputs         []input
	Newest         int // version of the template
	Upgrade        bool

	MayApply, MayDestroy, MayRecover, MayAudit bool
}

// loadCluster returns the cluster with what its form needs.
func (c *Console) loadCluster(v *visit) (page clusterPage, err error) {
	name := v.param("name")
	if page.Cluster, err = c.Service.Cluster(v.ctx, v.Who, name); err != nil {
		return page, err
	}
	current, err := c.Service.Template(v.ctx, v.Who, page.Template, page.TemplateVersion)
	if err != nil {
		return page, err
	}
	newest, err := c.Service.Template(v.ctx, v.Who, page.Template, 0)
	page.Inputs = inputsOf(v, page.Cluster, current, newest)
	page.Newest, page.Upgrade = newest.Version, v.field("template_version") != ""
	page.MayApply, page.MayDestroy = auth.Apply.Allows(v.Who, name), auth.Destroy.Allows(v.Who, name)
	page.MayRecover, page.MayAudit = auth.Recover.Allows(v.Who, name), auth.ReadAudit.Allows(v.Who, name)
	return page, err
}

func (c *Console) showCluster(v *visit) error {
	page, err := c.loadCluster(v)
	if err != nil {
		return err
	}
	runs, err := c.Service.ListClusterRuns(v.ctx, v.Who, page.Name, api.RunFilter{
		Page: api.Page{Limit: runsPerPage, Cursor: v.query("cursor")},
	})
	if err != nil {
		return err
	}
	page.Runs, page.Next = runs.Items, v.nextPage(runs.Next)
	// Never the sensitive ones: screens are shared.
	if page.Outputs, err = c.Service.Outputs(v.ctx, v.Who, page.Name, false); err != nil {
		page.OutputsProblem = httpapi.ProblemFor(v.w, v.r, err).Detail
	}
	return v.render("cluster", page.Name, page)
}

func (c *Console) planOrApply(v *visit) error {
	page, err := c.loadCluster(v)
	if err != nil {
		return err
	}
	run, err := c.submitChange(v, page)
	return v.redirectToRun(run, err, c.showCluster)
}

func (c *Console) submitChange(v *visit, page clusterPage) (run api.Run, err error) {
	var change api.PlanRequest
	if change.Variables, err = patchOf(page.Inputs); err != nil {
		return run, err
	}
	if page.Upgrade {
		change.TemplateVersion, err = strconv.Atoi(v.field("template_version"))
		if err != nil || change.TemplateVersion < 1 || change.TemplateVersion > page.Newest {
			return run, api.Problemf(http.StatusUnprocessableEntity, "%s has the versions 1 to %d", page.Template,
				page.Newest)
		}
	}
	if v.field("operation") == string(report.Apply) {
		return c.Service.Apply(v.ctx, v.Who, page.Name, v.field("key"), api.ApplyRequest{PlanRequest: change})
	}
	return c.Service.Plan(v.ctx, v.Who, page.Name, v.field("key"), change)
}

// redirectToRun goes to the run or, if the request was refused, shows its form again with the reason.
func (v *visit) redirectToRun(run api.Run, refusal error, form func(*visit) error) error {
	if refusal == nil {
		return v.redirect("/runs/" + run.ID)
	}
	v.setProblem(refusal)
	if form(v) != nil {
		return refusal
	}
	return nil
}

func (c *Console) showDestroy(v *visit) error {
	if err := c.Service.Authorize(v.ctx, v.Who, auth.Destroy, v.param("name")); err != nil {
		return err
	}
	cluster, err := c.Service.Cluster(v.ctx, v.Who, v.param("name"))
	if err != nil {
		return err
	}
	return v.render("destroy", "Destroy "+cluster.Name, cluster)
}

func (c *Console) destroy(v *visit) error {
	run, err := c.Service.Destroy(v.ctx, v.Who, v.param("name"), v.field("key"),
		api.DestroyRequest{Confirm: strings.TrimSpace(v.field("confirm"))})
	return v.redirectToRun(run, err, c.showDestroy)
}

func (c *Console) liftHold(v *visit) error {
	recovered, err := c.Service.Recover(v.ctx, v.Who, v.param("name"), api.Recovery{HeldBy: v.field("held_by")})
	if err != nil {
		return err
	}
	return v.redirect("/clusters/" + recovered.Name)
}
