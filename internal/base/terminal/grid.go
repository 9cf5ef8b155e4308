package terminal

import (
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Grid returns rows as lines whose columns stand below one another, two spaces apart. Each cell is made inert.
func Grid(rows [][]string) []string {
	var text strings.Builder
	bare := tw.Rendition{Borders: tw.BorderNone}
	bare.Settings = tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone}
	table := tablewriter.NewTable(&text,
		tablewriter.WithRenderer(renderer.NewBlueprint(bare)),
		tablewriter.WithPadding(tw.Padding{Right: "  ", Overwrite: true}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Inert(cell)
		}
		_ = table.Append(cells) // texts need no conversion
	}
	_ = table.Render() // into memory
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}
