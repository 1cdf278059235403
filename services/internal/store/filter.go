package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.einride.tech/aip/filtering"
	expr "google.golang.org/genproto/googleapis/api/expr/v1alpha1"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/scan"
)

const (
	maxFilterBytes = 1000
	// maxComparisons bounds the work of a listing.
	maxComparisons = 60
)

// Filter selects jobs. The zero value selects all.
type Filter struct {
	test        func(*entry) bool
	comparisons int
}

func (f Filter) admits(e *entry) bool { return f.test == nil || f.test(e) }

// ParseFilter reads the filter that ListJobsRequest describes.
func ParseFilter(text string) (Filter, error) {
	if len(text) > maxFilterBytes {
		return Filter{}, fmt.Errorf("has %d bytes, and the limit is %d", len(text), maxFilterBytes)
	}
	if strings.TrimSpace(text) == "" {
		return Filter{}, nil
	}
	var parser filtering.Parser
	parser.Init(strings.TrimSpace(text))
	parsed, err := parser.Parse()
	if err != nil {
		return Filter{}, fmt.Errorf(`%q cannot be read: it should look like state = RUNNING AND display_name : "itg"`, text)
	}
	filter, err := translate(parsed.GetExpr())
	if filter.comparisons > maxComparisons {
		return Filter{}, fmt.Errorf("makes %d comparisons, and the limit is %d", filter.comparisons, maxComparisons)
	}
	return filter, err
}

// decisive is the value of a connective's first operand that makes the second needless.
var decisive = map[string]bool{filtering.FunctionAnd: false, filtering.FunctionFuzzyAnd: false, filtering.FunctionOr: true}

func translate(node *expr.Expr) (Filter, error) {
	call := node.GetCallExpr()
	if call == nil {
		text, err := literal(node)
		return search(func(e *entry) string { return e.searchText }, text), err
	}
	function, operands := call.GetFunction(), call.GetArgs()
	if function == filtering.FunctionNot && len(operands) == 1 {
		inner, err := translate(operands[0])
		return Filter{func(e *entry) bool { return !inner.test(e) }, inner.comparisons}, err
	}
	if len(operands) != 2 {
		return Filter{}, fmt.Errorf("there is no function %q", function)
	}
	if decided, ok := decisive[function]; ok {
		left, leftErr := translate(operands[0])
		right, rightErr := translate(operands[1])
		test := func(e *entry) bool {
			if left.test(e) == decided {
				return decided
			}
			return right.test(e)
		}
		return Filter{test, left.comparisons + right.comparisons}, errors.Join(leftErr, rightErr)
	}
	name, nameErr := literal(operands[0])
	value, valueErr := literal(operands[1])
	if err := errors.Join(nameErr, valueErr); err != nil {
		return Filter{}, err
	}
	return compare(name, function, value)
}

// literal returns a word, a number or a quoted string as text.
func literal(node *expr.Expr) (string, error) {
	if identifier := node.GetIdentExpr(); identifier != nil {
		return identifier.GetName(), nil
	}
	switch constant := node.GetConstExpr().GetConstantKind().(type) {
	case *expr.Constant_StringValue:
		return constant.StringValue, nil
	case *expr.Constant_Int64Value:
		return strconv.FormatInt(constant.Int64Value, 10), nil
	case *expr.Constant_DoubleValue:
		return strconv.FormatFloat(constant.DoubleValue, 'f', -1, 64), nil
	default:
		return "", errors.New("put a value that has punctuation in double quotes")
	}
}

// search looks for text in what is in lower case already.
func search(folded func(*entry) string, text string) Filter {
	text = strings.ToLower(text)
	return Filter{func(e *entry) bool { return strings.Contains(folded(e), text) }, 1}
}

type field struct {
	// folded is the field in lower case, for text that can be searched.
	folded    func(*entry) string
	operators []string
	// against reads a value, and returns the function that orders an entry before, at or after it.
	against func(text string) (func(*entry) int, error)
}

func ordering[T cmp.Ordered](get func(*entry) T, parse func(string) (T, error)) func(string) (func(*entry) int, error) {
	return func(text string) (func(*entry) int, error) {
		value, err := parse(text)
		return func(e *entry) int { return cmp.Compare(get(e), value) }, err
	}
}

func textField(get, folded func(*entry) string) field {
	return field{folded, equality, ordering(get, parseText)}
}

var (
	// operators say whether they admit what is less than, equal to and greater than their value.
	operators = map[string][3]bool{
		"=": {false, true, false}, "!=": {true, false, true},
		"<": {true, false, false}, "<=": {true, true, false},
		">": {false, false, true}, ">=": {false, true, true},
	}
	equality = []string{"=", "!="}
	fields   = map[string]field{
		"id":           textField(func(e *entry) string { return e.id }, func(e *entry) string { return e.id }),
		"owner":        textField(func(e *entry) string { return e.owner }, func(e *entry) string { return e.owner }),
		"display_name": textField(func(e *entry) string { return e.displayName }, func(e *entry) string { return e.foldedName }),
		"state":        {nil, equality, ordering(func(e *entry) v1.JobState { return e.state }, parseState)},
		"nonlinear":    {nil, equality, ordering(func(e *entry) string { return strconv.FormatBool(e.nonlinear) }, parseBool)},
		"scan":         {nil, equality, ordering(func(e *entry) string { return e.scan }, parseScan)},
		"create_time":  {nil, slices.Collect(maps.Keys(operators)), ordering(func(e *entry) int64 { return e.createTime }, parseTime)},
	}
)

func compare(name, operator, text string) (Filter, error) {
	field, ok := fields[name]
	if !ok {
		return Filter{}, fmt.Errorf("there is no field %q: use id, display_name, owner, state, nonlinear, scan or create_time", name)
	}
	if operator == filtering.FunctionHas && field.folded != nil {
		return search(field.folded, text), nil
	}
	if !slices.Contains(field.operators, operator) {
		return Filter{}, fmt.Errorf("%s cannot be compared with %q", name, operator)
	}
	order, err := field.against(text)
	admitted := operators[operator]
	return Filter{func(e *entry) bool { return admitted[order(e)+1] }, 1}, err
}

func parseText(text string) (string, error) { return text, nil }

func parseScan(text string) (string, error) {
	if scan.IsID(text) {
		return scan.Name(text), nil
	}
	if _, err := scan.ParseName(text); err != nil && text != "" {
		return "", err
	}
	return text, nil
}

func parseState(text string) (v1.JobState, error) {
	if state, ok := job.ParseState(text); ok {
		return state, nil
	}
	return 0, fmt.Errorf("%q is not a state, such as QUEUED, RUNNING, SUSPENDED, CANCELLED, SUCCEEDED or FAILED", text)
}

func parseBool(text string) (string, error) {
	if value, err := strconv.ParseBool(text); err == nil {
		return strconv.FormatBool(value), nil
	}
	return "", fmt.Errorf("%q is neither true nor false", text)
}

func parseTime(text string) (int64, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UnixMicro(), nil
		}
	}
	return 0, fmt.Errorf(`%q is not a time such as "2026-03-01" or "2026-03-01T12:00:00Z"`, text)
}
