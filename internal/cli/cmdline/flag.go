package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// SecretPlaceholder stands for a secret in a suggested command.
const SecretPlaceholder = "<same value>"

// Flag is one flag of a command line.
type Flag struct {
	Name, Value string
	// OfEngine marks a flag that the engine has too.
	OfEngine bool
	// From names the environment variable that held the flag, if it was not typed.
	From string
}

// Dashed returns the flag's name as people type it: with one dash if it is the engine's, or else two.
func (f Flag) Dashed() string {
	if f.OfEngine {
		return "-" + f.Name
	}
	return "--" + f.Name
}

// Format writes the flag as people type it. A -var that is not among the printable ones gets a placeholder.
func (f Flag) Format(printable map[string]bool) string {
	key, _, assigns := strings.Cut(f.Value, "=")
	switch {
	case assigns && f.Name == "backend-config", f.Name == "var" && !printable[f.Value]:
		return f.Dashed() + "=" + key + "=" + SecretPlaceholder
	case f.Value == "true":
		return f.Dashed()
	default:
		return f.Dashed() + "=" + f.Value
	}
}

// IsFlag tells a flag from an operand.
func IsFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' && arg != "--" }

func flagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	return name
}

// Has reports whether args holds the flag.
func Has(args []string, name string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return IsFlag(arg) && flagName(arg) == name })
}

// takeValue takes a flag whose value follows an equals sign or a space. The next flag is never
// taken as the value: `--allow-destroy $EMPTY -target=a` would lose its -target.
func takeValue(args []string) (flag Flag, rest []string, err error) {
	flag.Name = flagName(args[0])
	if _, value, joined := strings.Cut(args[0], "="); joined {
		flag.Value = value
		return flag, args[1:], nil
	}
	if len(args) < 2 || IsFlag(args[1]) {
		return flag, nil, fmt.Errorf("the flag %s needs a value; one that begins with a dash goes after an equals sign",
			args[0])
	}
	flag.Value = args[1]
	return flag, args[2:], nil
}

// Extract sets those of args that are flags of the set, which must all take a value, and returns the rest.
func Extract(set *pflag.FlagSet, args []string) (rest []string, err error) {
	var flags []Flag
	for len(args) > 0 {
		if !IsFlag(args[0]) || set.Lookup(flagName(args[0])) == nil {
			rest, args = append(rest, args[0]), args[1:]
			continue
		}
		var flag Flag
		flag, args, err = takeValue(args)
		if err != nil {
			return nil, err
		}
		flags = append(flags, flag)
	}
	return rest, setAll(set, flags)
}

func setAll(set *pflag.FlagSet, flags []Flag) error {
	for _, flag := range flags {
		if err := set.Set(flag.Name, flag.Value); err != nil {
			return err
		}
	}
	return nil
}
