package locker

import (
	"slices"

	"retrial/evidence/internal/text"

	"retrial/classify"
)

// chart is a row of stacked columns. Its measures are percentages, so that it fits any width and its text keeps
// its size.
type chart struct {
	Title      string
	Columns    []column
	Ticks      []tick
	Legend     []part
	From, To   string
	ToX, Slot  float64
	BlockWidth float64
}

type column struct {
	When, Says, Href string
	Blocks           []block // from the bottom
	X, BlockX        float64
}

type block struct {
	family    classify.Family
	Tone      string
	value     int64
	Y, Height float64
}

type tick struct {
	Y     float64
	Label string
}

// axis rounds a chart's highest value up, and names the values on it.
type axis struct {
	top   func(highest int64) int64
	label func(int64) string
}

var (
	countAxis = axis{roundUp, func(n int64) string { return number(int(n)) }}
	timeAxis  = axis{roundUpTime, timeLabel}
)

const minuteMS = 60_000

// roundUpTime counts in minutes once the time is more than one.
func roundUpTime(ms int64) int64 {
	if ms <= minuteMS {
		return roundUp(ms)
	}
	return minuteMS * roundUp((ms+minuteMS-1)/minuteMS)
}

func timeLabel(ms int64) string {
	if ms < minuteMS {
		return text.Duration(ms)
	}
	return number(int(ms/minuteMS)) + "m"
}

// leastSlots keeps a short history from getting columns as wide as the chart.
const leastSlots = 16

// newChart lays out one column or more.
func newChart(title string, columns []column, scale axis) chart {
	slot := 100 / float64(max(len(columns), leastSlots))
	c := chart{Title: title, Columns: columns, Slot: slot, BlockWidth: slot * 0.7, From: columns[0].When}
	if len(columns) >= leastSlots-2 { // with fewer, the two labels would overlap on a phone
		c.To, c.ToX = columns[len(columns)-1].When, slot*float64(len(columns))
	}
	var highest int64
	for _, col := range columns {
		var sum int64
		for _, b := range col.Blocks {
			sum += b.value
		}
		highest = max(highest, sum)
	}
	top := scale.top(highest)
	c.Ticks = []tick{{100, "0"}, {50, scale.label(top / 2)}, {0, scale.label(top)}}
	for i := range columns {
		col := &columns[i]
		col.X, col.BlockX = slot*float64(i), slot*(float64(i)+0.15)
		y := 100.0
		for j := range col.Blocks {
			b := &col.Blocks[j]
			if b.value > 0 {
				b.Height = max(leastShare, 100*float64(b.value)/float64(top))
			}
			y -= b.Height
			b.Y = y
		}
	}
	for _, family := range classify.Families() {
		if slices.ContainsFunc(columns, func(col column) bool {
			return slices.ContainsFunc(col.Blocks, func(b block) bool { return b.family == family })
		}) {
			c.Legend = append(c.Legend, part{Tone: familyTones[family], Label: string(family)})
		}
	}
	return c
}

// roundUp returns a round number of at least n whose half is whole.
func roundUp(n int64) int64 {
	for scale := int64(1); scale < 1e17; scale *= 10 {
		for _, step := range []int64{2, 3, 4, 6, 8, 10, 12, 16} {
			if top := step * scale; top >= n && top%2 == 0 {
				return top
			}
		}
	}
	return n
}
