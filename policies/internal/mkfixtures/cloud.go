package main

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
)

// startCloud starts the loopback server that stands in for every cloud. The
// Azure provider will not plan until it has read the cloud's endpoints and been
// given a token, and the AWS provider describes a DynamoDB table to plan its
// update, so those are answered. Everything else is refused.
func startCloud() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metadata/endpoints", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{
			"name": "AzureCloud", "resourceManager": %[1]q, "microsoftGraphResourceId": %[1]q,
			"authentication": {"loginEndpoint": %[1]q, "audiences": [%[1]q],
				"tenant": "common", "identityProvider": "AAD"},
			"suffixes": {"keyVaultDns": "vault.invalid", "storage": "storage.invalid"}
		}`, fmt.Sprint("https://", r.Context().Value(http.LocalAddrContextKey)))
	})
	mux.HandleFunc("POST /{tenant}/oauth2/v2.0/token", func(w http.ResponseWriter, _ *http.Request) {
		claims := base64.RawURLEncoding.EncodeToString([]byte(`{"oid":"example"}`))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": "e30.%s.e30", "token_type": "Bearer", "expires_in": 3600}`, claims)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Amz-Target") == "DynamoDB_20120810.DescribeTable" {
			fmt.Fprint(w, `{"Table": {"TableStatus": "ACTIVE"}}`)
			return
		}
		http.Error(w, "fixtures are planned without an account", http.StatusForbidden)
	})
	cloud := httptest.NewUnstartedServer(mux)
	// A client that does not speak TLS is refused like any other, without noise.
	cloud.Config.ErrorLog = log.New(io.Discard, "", 0)
	cloud.StartTLS()
	return cloud
}

// isolatedEnv returns an environment with none of the user's credentials, in
// which a provider's requests can only reach the stand-in cloud.
func isolatedEnv(cloud *httptest.Server, home string) ([]string, error) {
	trusted := filepath.Join(home, "cloud.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cloud.Certificate().Raw})
	if err := os.WriteFile(trusted, certificate, 0o600); err != nil {
		return nil, err
	}
	host := cloud.Listener.Addr().String()
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + home,
		"CHECKPOINT_DISABLE=1",
		"SSL_CERT_FILE=" + trusted,
		"HTTP_PROXY=" + cloud.URL,
		"HTTPS_PROXY=" + cloud.URL,
		"AWS_ENDPOINT_URL=" + cloud.URL,
		"AWS_EC2_METADATA_DISABLED=true",
		"GCE_METADATA_HOST=" + host,
		"ARM_METADATA_HOSTNAME=" + host,
		"ARM_PROVIDER_ENHANCED_VALIDATION=false",
		"KUBE_HOST=" + cloud.URL,
	}, nil
}
