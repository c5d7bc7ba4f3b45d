package check

import (
	"fmt"
	"strings"
)

// maxListed bounds the faults that one line lists.
const maxListed = 8

// Status is how one check ended.
type Status string

// A skipped check could not be tried, and its line says what it lacks.
const (
	Pass Status = "pass"
	Fail Status = "FAIL"
	Skip Status = "skip"
)

// Line is the outcome of one check.
type Line struct {
	Status Status
	// Name is what was checked, and Found is what was seen, on one line or several.
	Name, Found string
	// Fix says what to do about a failure.
	Fix string
}

// String returns the line for a terminal, with what follows it indented.
func (l Line) String() string {
	const columns = "%-4s  %-10s  "
	text := l.Found
	if l.Fix != "" {
		text += "\nFix: " + l.Fix
	}
	return fmt.Sprintf(columns, l.Status, l.Name) + strings.ReplaceAll(text, "\n", "\n"+fmt.Sprintf(columns, "", ""))
}

func pass(format string, args ...any) Line {
	return Line{Status: Pass, Found: fmt.Sprintf(format, args...)}
}

func fail(format string, args ...any) Line {
	return Line{Status: Fail, Found: fmt.Sprintf(format, args...)}
}

func skip(format string, args ...any) Line {
	return Line{Status: Skip, Found: fmt.Sprintf(format, args...)}
}

func (l Line) fix(format string, args ...any) Line {
	l.Fix = fmt.Sprintf(format, args...)
	return l
}

// listed puts each of the first few faults on a line of its own.
func listed[T any](faults []T) string {
	var text strings.Builder
	for _, fault := range faults[:min(len(faults), maxListed)] {
		fmt.Fprintf(&text, "\n- %v", fault)
	}
	if more := len(faults) - maxListed; more > 0 {
		fmt.Fprintf(&text, "\n- and %d more", more)
	}
	return text.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func kilobytes(bytes int) string { return fmt.Sprintf("%.1f KB", float64(bytes)/1000) }
