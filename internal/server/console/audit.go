package console

import (
	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/service"
)

type auditPage struct {
	service.AuditFilter
	Entries []api.AuditEntry
	Next    string
}

func (c *Console) showAudit(v *visit) error {
	filter := service.AuditFilter{Page: api.Page{Cursor: v.query("cursor")}, Cluster: v.query("cluster"), User: v.query("user")}
	found, err := c.Service.Audit(v.ctx, v.Who, filter)
	if err != nil {
		return err
	}
	return v.render("audit", "Audit trail", auditPage{filter, found.Items, v.nextPage(found.Next)})
}
