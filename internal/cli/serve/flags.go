package serve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/server"
	"github.com/tfguard/tfguard/internal/server/storage"
)

// addStorageFlags is for the commands that open a server's database.
func addStorageFlags(cmd *cobra.Command, s *storage.Settings) {
	cmd.Flags().StringVar(&s.DataDir, "data-dir", server.DefaultConfig().DataDir,
		"the `directory` of the server's caches and, with SQLite, of its data")
	cmd.Flags().StringVar(&s.Database, "database", "", "a postgres:// `URL`; SQLite by default")
}

// readEnvironment completes the settings: it reads the keys, and sets each of the command's own
// flags that was not given from its TFGUARD_ variable.
func readEnvironment(a *app.App, cmd *cobra.Command, s *storage.Settings, except ...string) (err error) {
	s.EncryptionKey = a.Env.Get("TFGUARD_ENCRYPTION_KEY")
	s.OldKeys = strings.FieldsFunc(a.Env.Get("TFGUARD_OLD_ENCRYPTION_KEYS"),
		func(r rune) bool { return r == ',' || r == ' ' })
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		variable := "TFGUARD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := a.Env.Get(variable); value != "" && !flag.Changed && !slices.Contains(except, flag.Name) {
			if invalid := flag.Value.Set(value); invalid != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, invalid))
			}
		}
	})
	s.DataDir = filepath.Clean(a.Abs(cmp.Or(s.DataDir, ".")))
	if path, ok := strings.CutPrefix(s.Database, "sqlite://"); ok {
		s.Database = "sqlite://" + a.Abs(path)
	}
	return err
}

// byteSize is a flag such as 64MiB.
type byteSize int64

func (b *byteSize) String() string { return humanize.IBytes(uint64(*b)) }
func (*byteSize) Type() string     { return "size" }

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size > math.MaxInt64/4 {
		return errors.New("give a size such as 512KiB or 64MiB")
	}
	*b = byteSize(size)
	return nil
}

// age is a flag such as 90d or 12h.
type age time.Duration

func (a *age) String() string {
	if *a == 0 {
		return "0"
	}
	return time.Duration(*a).String()
}

func (*age) Type() string { return "age" }

func (a *age) Set(text string) error {
	if number, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 32); err == nil {
			text = fmt.Sprint(24*days, "h")
		}
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return errors.New("give a time such as 90d or 12h, or 0 for ever")
	}
	*a = age(duration)
	return nil
}
