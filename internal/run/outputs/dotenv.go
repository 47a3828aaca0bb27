package outputs

import (
	"fmt"
	"strings"
)

// encodeDotenv writes assignments that a POSIX shell can source without running or expanding anything.
func encodeDotenv(o Outputs) ([]byte, error) {
	o, err := asVariables(o)
	if err != nil {
		return nil, err
	}
	var out []byte
	for _, name := range o.names() {
		text, err := o[name].text()
		if err != nil {
			return nil, err
		}
		if strings.ContainsRune(text, 0) {
			return nil, fmt.Errorf("the output %q holds a NUL character, which no environment variable can", name)
		}
		out = fmt.Appendf(out, "%s=%s\n", name, shellQuote(text))
	}
	return out, nil
}

func shellQuote(text string) string {
	// Dotenv libraries do not know the shell's '\'', so it is the last resort.
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"$`\\!") {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
