package specs

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a length of time such as 500ms, 1.5s, 1m30s, "2 minutes" or 7d. A number needs a unit,
// because tools disagree on whether it counts seconds or milliseconds; only 0 goes without.
func ParseDuration(text string) (time.Duration, error) {
	d, title, fix := parseDuration(text)
	if title != "" {
		return 0, fmt.Errorf("%s; %s", title, fix)
	}
	return d, nil
}

func parseDuration(text string) (d time.Duration, title, fix string) {
	rest := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if rest == "0" {
		return 0, "", ""
	}
	total := 0.0
	for first := true; first || rest != ""; first = false {
		amount, unit, after := splitQuantity(rest)
		if first && amount > 0 && unit == "" && after == "" {
			return 0, mention(text) + " has no unit", fmt.Sprintf("write %[1]sms or %[1]ss", brief(rest))
		}
		if total += amount * float64(timeUnit(unit)); amount < 0 || timeUnit(unit) == 0 || total >= math.MaxInt64 {
			return 0, mention(text) + " is not a length of time", "write a number and a unit, such as 500ms, 5s, 2m, 1h or 7d"
		}
		rest = after
	}
	return time.Duration(math.Round(total)), "", ""
}

// splitQuantity reads a number and the letters after it. The amount is negative when there is no number.
func splitQuantity(text string) (amount float64, unit, rest string) {
	digits := skip(text, 0, func(c byte) bool { return c >= '0' && c <= '9' || c == '.' })
	letters := skip(text, digits, func(c byte) bool { return c >= 'a' && c <= 'z' || c >= 0x80 })
	amount, err := strconv.ParseFloat(text[:digits], 64)
	if err != nil {
		amount = -1
	}
	return amount, text[digits:letters], text[letters:]
}

func timeUnit(name string) time.Duration {
	switch name {
	case "ns":
		return time.Nanosecond
	case "us", "µs":
		return time.Microsecond
	case "ms", "msec", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	case "w", "week", "weeks":
		return 7 * 24 * time.Hour
	}
	return 0
}

func (r *reader) optionalDuration(v value) *time.Duration {
	typed := r.word(v)
	if typed == "" {
		return nil
	}
	d, title, fix := parseDuration(typed)
	if title != "" {
		r.fail(v.Node, title, fix)
		return nil
	}
	return &d
}

// limit reads a length of time above zero. It is 0 when absent.
func (r *reader) limit(v value) time.Duration {
	d := r.optionalDuration(v)
	if d == nil {
		return 0
	}
	if *d == 0 {
		r.fail(v.Node, v.key+" cannot be 0", "write a length of time such as 30s, or take the key out for the default")
	}
	return *d
}

// size reads a number of bytes such as 500MB or 2GiB.
func (r *reader) size(v value) int64 {
	typed := r.word(v)
	amount, unit, rest := splitQuantity(strings.ToLower(strings.ReplaceAll(typed, " ", "")))
	scale := map[string]float64{"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40}
	bytes := amount * scale[unit]
	if rest == "" && bytes >= 1 && bytes < math.MaxInt64 {
		return int64(bytes)
	}
	if typed != "" {
		r.fail(v.Node, mention(typed)+" is not a size", "write a number and a unit, such as 500MB or 2GiB")
	}
	return 0
}
