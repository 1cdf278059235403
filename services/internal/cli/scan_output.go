package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

func describeFlux(flux *v1.MeanFlux) string {
	switch {
	case flux == nil:
		return ""
	case flux.StandardError == nil:
		return fmt.Sprintf("%.3g", flux.GetMean())
	default:
		return fmt.Sprintf("%.3g ± %.2g", flux.GetMean(), flux.GetStandardError())
	}
}

// describeAnswer returns a run's eigenvalue or total energy flux, if it has an answer.
func describeAnswer(answer *v1.RunSummary) string {
	if mode := scan.LeadingMode(answer); mode != nil {
		return solver.DescribeMode(mode.GetFrequency(), mode.GetGrowthRate())
	}
	if flux := answer.GetFluxes().GetTotalEnergy(); flux != nil {
		return "Q/Q_GB = " + describeFlux(flux)
	}
	return ""
}

func describeCounts(counts *v1.ScanCounts) string {
	var parts []string
	add := func(count uint32, state v1.PointState) {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", scan.PointStateName(state)))
		}
	}
	add(counts.GetConverged(), scan.Converged)
	add(counts.GetUnconverged(), scan.Unconverged)
	add(counts.GetFailed(), scan.Failed)
	add(counts.GetStopped(), scan.Stopped)
	add(counts.GetRunning(), scan.Running)
	add(counts.GetWaiting(), scan.Waiting)
	return strings.Join(parts, ", ")
}

func printScanWarnings(w io.Writer, described *v1.Scan) {
	for _, warning := range described.GetWarnings() {
		fmt.Fprintln(w, "warning:", plain(warning))
	}
}

// printScan writes a line for each point, and to notices what explains their notes.
func printScan(w, notices io.Writer, described *v1.Scan, asJSON bool) error {
	if asJSON {
		return printJSON(w, described)
	}
	var heading []string
	for _, axis := range described.GetAxes() {
		heading = append(heading, axis.GetKey())
	}
	if described.GetNonlinear() {
		heading = append(heading, "STATUS", "Q/Q_GB", "BY SPECIES")
	} else {
		heading = append(heading, "STATUS", "GROWTH RATE", "FREQUENCY")
	}
	modes := scan.MostModesFound(described)
	hasNames, branchOf := scan.HasCharacters(described), scan.BranchFinder(described)
	if hasNames {
		heading = append(heading, "MODE")
	}
	for number := 2; number <= modes; number++ {
		heading = append(heading, fmt.Sprint("GROWTH RATE ", number), fmt.Sprint("FREQUENCY ", number))
		if hasNames {
			heading = append(heading, fmt.Sprint("MODE ", number))
		}
	}
	slopes := scan.SensitivityKeys(described.GetPoints())
	for _, key := range slopes {
		heading = append(heading, "GROWTH PER "+key)
	}
	hasJobs := described.GetId() != ""
	if hasJobs {
		heading = append(heading, "JOB")
	}
	physical := physicalColumns(described)
	for _, column := range physical {
		heading = append(heading, column.heading)
	}
	var lines strings.Builder
	table := newTable(&lines)
	printCells(table, heading)
	for _, point := range described.GetPoints() {
		var cells []string
		for _, value := range point.GetValues() {
			cells = append(cells, scan.FormatValue(value))
		}
		first, second := answerCells(point.GetAnswer())
		cells = append(cells, scan.Status(point), first, second)
		for rank := range max(modes, 1) {
			mode := scan.Mode(point.GetAnswer(), rank)
			if rank > 0 {
				growthRate, frequency := modeCells(mode)
				cells = append(cells, growthRate, frequency)
			}
			if hasNames {
				cells = append(cells, nameCell(mode, branchOf(mode)))
			}
		}
		cells = append(cells, slopeCells(point.GetAnswer(), slopes)...)
		if hasJobs {
			cells = append(cells, strings.TrimPrefix(point.GetJob(), job.Name("")))
		}
		for _, column := range physical {
			cells = append(cells, column.cell(point.GetAnswer()))
		}
		printCells(table, cells)
	}
	_ = table.Flush() // it writes to memory
	return printWithNotes(w, notices, strings.Split(strings.TrimSuffix(lines.String(), "\n"), "\n"), described.GetPoints())
}

// printCells writes exactly one line, and pads its last cell too.
func printCells(table io.Writer, cells []string) {
	fmt.Fprintln(table, strings.ReplaceAll(plain(strings.Join(cells, "\t")), "\n", " ")+"\t")
}

func modeCells(mode *v1.ModeAnswer) (growthRate, frequency string) {
	if mode == nil {
		return "", ""
	}
	return fmt.Sprintf("% .5f", mode.GetGrowthRate()), fmt.Sprintf("% .5f", mode.GetFrequency())
}

// nameCell gives a mode's likely name, or else its direction, and the number of its branch.
func nameCell(mode *v1.ModeAnswer, branch *v1.Branch) string {
	name := cmp.Or(mode.GetCharacter().GetName(), mode.GetCharacter().GetDirection())
	if branch == nil {
		return name
	}
	return fmt.Sprintf("%s #%d", name, branch.GetNumber())
}

func answerCells(answer *v1.RunSummary) (first, second string) {
	if mode := scan.LeadingMode(answer); mode != nil {
		return modeCells(mode)
	}
	var bySpecies []string
	for _, species := range answer.GetFluxes().GetSpecies() {
		bySpecies = append(bySpecies, fmt.Sprintf("%s (%s)", describeFlux(species.GetEnergy()), species.GetLabel()))
	}
	return describeFlux(answer.GetFluxes().GetTotalEnergy()), strings.Join(bySpecies, ", ")
}

// showScan prints the points, and on standard error what they amount to.
func showScan(command *cobra.Command, described *v1.Scan, asJSON bool) error {
	err := printScan(command.OutOrStdout(), command.ErrOrStderr(), described, asJSON)
	advice := ""
	if described.GetCounts().GetUnconverged() > 0 {
		advice = " A later --until takes the unconverged further."
	}
	fmt.Fprintf(command.ErrOrStderr(), "%s.%s\n", describeCounts(described.GetCounts()), advice)
	study := described.GetConvergence()
	for _, line := range append(study.GetReport().GetAnswer(), study.GetMessage()) {
		if line != "" {
			fmt.Fprintln(command.ErrOrStderr(), oneLine(line))
		}
	}
	return err
}

// concludeScan shows a scan that has ended, and returns its exit status.
func concludeScan(command *cobra.Command, ended *v1.Scan, asJSON bool) error {
	if err := showScan(command, ended, asJSON); err != nil {
		return err
	}
	return exitWith(statusOfScan(ended))
}

func printScans(w io.Writer, scans []*v1.Scan) error {
	table := newTable(w)
	fmt.Fprintln(table, "ID\tSTATE\tSUBMITTED\tNAME\tVARIES\tPOINTS")
	for _, listed := range scans {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.40s\t%s\t%s\n", listed.GetId(), scan.StateName(listed.GetState()), describeTime(listed.GetCreateTime()),
			oneLine(listed.GetDisplayName()), oneLine(strings.Join(scan.Keys(listed.GetAxes()), ", ")), describeCounts(listed.GetCounts()))
	}
	return table.Flush()
}
