-- Lists the runs of a few clusters in one status without reading those of the rest.
CREATE INDEX runs_by_cluster_status ON runs (cluster_id, status, seq);
