package api

import (
	"fmt"
	"net/http"
	"strings"
)

// A Problem is an error as an RFC 9457 document.
type Problem struct {
	Type   string          `json:"type"`
	Title  string          `json:"title"`
	Status int             `json:"status"`
	Detail string          `json:"detail"`
	Errors []ProblemDetail `json:"errors,omitempty"`
}

// A ProblemDetail is one of several faults in a request.
type ProblemDetail struct {
	Message  string `json:"message"`
	Location string `json:"location,omitempty"`
}

// Problemf returns a problem with the HTTP status and a formatted detail.
func Problemf(status int, format string, args ...any) *Problem {
	return &Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...),
	}
}

func (p *Problem) Error() string {
	lines := []string{p.Detail}
	for _, detail := range p.Errors {
		lines = append(lines, strings.TrimPrefix(detail.Location+": "+detail.Message, ": "))
	}
	return strings.Join(lines, "\n")
}

// GetStatus returns the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType returns the media type of a problem, whatever was negotiated.
func (p *Problem) ContentType(string) string { return "application/problem+json" }
