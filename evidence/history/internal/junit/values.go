package junit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// milliseconds reads a time in seconds. Java writes it in the machine's locale: 1,234.5 or 1.234,5 or 0,25.
// The last separator is the decimal one.
func milliseconds(seconds string) (int64, error) {
	number := strings.Join(strings.Fields(seconds), "")
	if slices.Contains([]string{"", "NaN", "undefined", "null"}, number) {
		return 0, nil
	}
	if last := strings.LastIndexAny(number, ".,"); last >= 0 {
		number = strings.NewReplacer(".", "", ",", "").Replace(number[:last]) + "." + number[last+1:]
	}
	value, err := strconv.ParseFloat(strings.TrimSuffix(number, "s"), 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > 1e10 {
		return 0, fmt.Errorf("time=%q is not a number of seconds", seconds)
	}
	return int64(math.Round(max(value, 0) * 1000)), nil
}

var layouts = []string{
	"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 UTC", "2006-01-02 15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02", time.RFC1123, time.RFC1123Z,
}

// timestamp reads a time of day. One without a zone is local time; an empty one is the zero time.
func timestamp(text string) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	for _, layout := range layouts {
		zone := time.Local
		if strings.HasSuffix(layout, "UTC") {
			zone = time.UTC
		}
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			if at.Year() <= 1970 { // what a runner writes for a suite that never started
				return time.Time{}, nil
			}
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("timestamp=%q is not a time such as 2026-03-02T09:30:00Z", text)
}
