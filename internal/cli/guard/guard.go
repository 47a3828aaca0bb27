// Package guard has the commands that plan, judge and apply.
package guard

import (
	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
)

// Commands returns the group's commands.
func Commands(a *app.App) []*cobra.Command {
	return []*cobra.Command{
		planCommand(a), applyCommand(a), destroyCommand(a), fixCommand(a), pinCommand(a),
		checkCommand(a), testCommand(a), fixtureCommand(a), valuesCommand(a), hookCommand(a),
	}
}
