package worker

var persist = retryOutage // FORWARD: use retryOutage
