package policy_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/testenv"
)

// entry is one change of a plan that a test writes. Verbs are separated by commas.
type entry struct{ address, verbs, from, before, after string }

func (e entry) String() string {
	return fmt.Sprintf(`{"address": %q, "previous_address": %q, "change": {"actions": ["%s"], "before": %s, "after": %s}}`,
		e.address, e.from, strings.ReplaceAll(e.verbs, ",", `","`), cmp.Or(e.before, `{"id": "1"}`), cmp.Or(e.after, "null"))
}

func deleting(address string) entry  { return entry{address: address, verbs: "delete"} }
func replacing(address string) entry { return entry{address: address, verbs: "delete,create"} }
func moving(from, to string) entry   { return entry{address: to, from: from, verbs: "no-op"} }

func resizing(address string, from, to int) entry {
	const object = `{"id": "1", "pool": [{"size": %d}]}`
	return entry{address: address, verbs: "update", before: fmt.Sprintf(object, from), after: fmt.Sprintf(object, to)}
}

const shrinkRule = `
rule "shrink" {
  when   = after.pool[0].size < before.pool[0].size
  effect = "destroy"
}
`

func entries(list ...entry) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.String()
	}
	return "[" + strings.Join(texts, ",") + "]"
}

func changing(list ...entry) string { return `{"resource_changes": ` + entries(list...) + "}" }

// folder writes files, given as name and content in turn.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		testenv.WriteFile(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return dir
}

func loaded(t testing.TB, files ...string) *policy.Policy {
	t.Helper()
	p, err := policy.LoadFolder(folder(t, files...))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func tryJudging(t testing.TB, p *policy.Policy, intent policy.Intent, document string) (*policy.Judgement, error) {
	t.Helper()
	file, err := plan.Decode(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	intent.Cluster = cmp.Or(intent.Cluster, "prod")
	return p.Judge(t.Context(), intent, file)
}

func judging(t testing.TB, p *policy.Policy, intent policy.Intent, document string) *policy.Judgement {
	t.Helper()
	j, err := tryJudging(t, p, intent, document)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

// outline puts the findings on one line: each one's address, rule, and waiver or else result.
func outline(j *policy.Judgement) string {
	parts := make([]string, len(j.Findings))
	for i, f := range j.Findings {
		parts[i] = strings.TrimSpace(f.Address + " " + f.Rule + ":" + cmp.Or(f.WaivedBy, string(f.Result)))
	}
	return strings.Join(parts, "; ")
}

// scene is a policy, a plan and what must come of them.
type scene struct {
	name, policy, plan string
	intent             policy.Intent
	// named passes the fingerprint that a first judgement gives.
	named      bool
	want, note string
}

func play(t *testing.T, scenes []scene) {
	t.Helper()
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			p := loaded(t, "policy.hcl", s.policy)
			j := judging(t, p, s.intent, s.plan)
			if s.named {
				if s.intent.AllowDestroy = j.Fingerprint; j.Fingerprint == "" {
					t.Fatal("there is no fingerprint")
				}
				j = judging(t, p, s.intent, s.plan)
			}
			if got := outline(j); got != s.want {
				t.Errorf("findings:\n got %s\nwant %s", got, s.want)
			}
			if refused := strings.Contains(s.want, ":refused"); refused != (j.Verdict == report.Refused) {
				t.Errorf("the verdict is %s", j.Verdict)
			}
			if notes := strings.Join(j.Notes, " "); !strings.Contains(notes, s.note) || s.note == "" && notes != "" {
				t.Errorf("notes are %q, want %q", notes, s.note)
			}
		})
	}
}

// block writes a block whose attributes are separated by semicolons.
func block(header, attributes string) string {
	return header + " {\n" + strings.ReplaceAll(attributes, "; ", "\n") + "\n}\n"
}
