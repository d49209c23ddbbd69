package junit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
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
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02T15:04:05 Z0700", "2006-01-02 15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02", time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05",
	"2 Jan 2006 15:04:05 Z0700", "2 Jan 2006 15:04:05", time.RubyDate, time.ANSIC,
}

// zoneName is the zone that Java writes after a time: UTC, CET, GMT+08:00.
var zoneName = regexp.MustCompile(` (?:([A-Z]{2,5})|(?:GMT|UTC)?([+-]\d\d):?(\d\d)?)( \d{4})?$`)

// zoneOffsets has the common names that mean one zone. Any other, such as CST or IST, is taken for the local zone.
var zoneOffsets = map[string]string{
	"UTC": " +0000", "GMT": " +0000", "WET": " +0000", "BST": " +0100", "WEST": " +0100", "CET": " +0100", "CEST": " +0200",
	"EET": " +0200", "EEST": " +0300", "MSK": " +0300", "SGT": " +0800", "HKT": " +0800", "JST": " +0900", "KST": " +0900",
	"AEST": " +1000", "AEDT": " +1100", "NZST": " +1200", "NZDT": " +1300", "BRT": " -0300", "EDT": " -0400", "EST": " -0500",
	"CDT": " -0500", "MDT": " -0600", "MST": " -0700", "PDT": " -0700", "PST": " -0800",
}

func withNumericZone(text string) string {
	zone := zoneName.FindStringSubmatch(text)
	if zone == nil {
		return text
	}
	offset := zoneOffsets[zone[1]]
	if hours := zone[2]; hours != "" {
		offset = " " + hours + cmp.Or(zone[3], "00")
	}
	return strings.TrimSuffix(text, zone[0]) + offset + zone[4]
}

// timestamp reads a time of day. One without a zone is local time; an empty one is the zero time.
func timestamp(text string) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, withNumericZone(text), time.Local); err == nil {
			if at.Year() <= 1970 { // what a runner writes for a suite that never started
				return time.Time{}, nil
			}
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("timestamp=%q is not a time such as 2026-03-02T09:30:00Z", text)
}
