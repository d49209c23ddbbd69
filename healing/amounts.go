package healing

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// units lists the spellings of each unit and currency, the usual one first. A spelling that ends in "?" is also an
// ordinary word or letter, and counts only where a unit is expected: see unitExpected.
var units = spellings(
	"$ usd dollar dollars", "€ eur euro euros", "£ gbp sterling", "¥ jpy yen", "₹ inr rupee rupees", "¢ cent cents",
	"cad", "aud", "nzd", "chf", "cny rmb yuan", "sek", "nok", "dkk", "pln zł", "czk", "brl", "mxn", "hkd", "sgd", "btc", "kr?",
	"% percent percentage pct", "°c celsius", "°f fahrenheit", "kelvin",
	"kg kgs kilo kilos kilogram kilograms", "g? gram grams", "mg milligram milligrams", "lb lbs pound pounds", "oz ounce ounces",
	"t? ton tons tonne tonnes", "st? stone? stones?",
	"km kilometer kilometers kilometre kilometres", "m? meter meters metre metres", "mi? mile miles",
	"cm centimeter centimeters centimetre centimetres", "mm millimeter millimeters millimetre millimetres",
	"inch inches", "ft foot? feet", "yd yard? yards", "px pixel pixels", "mph", "kph",
	"l? liter liters litre litres", "ml milliliter milliliters millilitre millilitres", "gal gallon gallons",
	"byte bytes", "kb kib kilobytes", "mb mib megabytes", "gb gib gigabytes", "tb tib terabytes",
	"ms? millisecond milliseconds", "s? sec? secs second? seconds", "min? mins minute minutes", "h? hr? hrs hour? hours hourly",
	"d? day? days daily", "wk week? weeks weekly", "mo? month? months monthly", "yr year? years yearly annual annually",
	"k? thousand thousands", "million millions", "billion billions", "net? excl excluding", "gross incl including",
)

// spellings maps each word of a group to the group's first.
func spellings(groups ...string) map[string]string {
	usual := map[string]string{}
	for _, group := range groups {
		all := strings.Fields(group)
		for _, word := range all {
			usual[word] = strings.TrimSuffix(all[0], "?")
		}
	}
	return usual
}

var (
	amountToken = regexp.MustCompile(`‹\d+›|\d+(?:[.,'’]\d+)*|°[cf]|[\pL\pM]+|\S`)
	// signedAmount finds a sign that begins an amount, and not the hyphen of "2-3" or of "Pay - $90".
	signedAmount = regexp.MustCompile(`(?:^|[^\pL\d])([-−–+±<>≤≥])\pL{0,3}\p{Sc}?\d|\p{Sc} ?([-−–+]) ?\d|(−) ?\p{Sc}? ?\d|(\()\p{Sc} ?[\d.,]+\)|\d\p{Sc}?([-−+])(?:$|\s)`)
	bareFraction = regexp.MustCompile(`(^|[\s\p{Sc}])\.(\d)`)
	zeroCents    = regexp.MustCompile(`[.,]00?$`)
)

// unitExpected reports whether a unit is likely after a token, as in "2 g", "(g)", "in g" and "/ month".
func unitExpected(before string) bool {
	return hasDigit(before) || slices.Contains([]string{"(", "[", "/", ",", "in", "per", Volatile}, before)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// unitsIn returns the units and currencies that a text names, sorted, each once and in its usual spelling.
func unitsIn(text string) []string {
	var found []string
	before := "("
	for _, token := range amountToken.FindAllString(strings.ToLower(text), -1) {
		switch first := []rune(token)[0]; {
		case units[token] != "":
			found = append(found, units[token])
		case units[token+"?"] != "" && unitExpected(before) && (before != "(" || text != "" && !startsWithWord(text, token)):
			found = append(found, units[token+"?"])
		case unicode.Is(unicode.Sc, first):
			found = append(found, token)
		}
		before = token
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// startsWithWord reports whether word is the first of several, as "Min" is in "Min price".
func startsWithWord(text, word string) bool {
	all := words(text)
	return len(all) > 1 && all[0] == word
}

// amountsIn returns a text's numbers in their order, then their signs, then its units. "$9.00" gives what "9 USD" does.
func amountsIn(text string) []string {
	var found []string
	for _, token := range amountToken.FindAllString(bareFraction.ReplaceAllString(text, "${1}0.$2"), -1) {
		if hasDigit(token) {
			found = append(found, zeroCents.ReplaceAllString(token, ""))
		}
	}
	for _, match := range signedAmount.FindAllStringSubmatch(text, -1) {
		found = append(found, minusSigns.Replace(strings.Join(match[1:], "")))
	}
	return append(found, unitsIn(text)...)
}

var minusSigns = strings.NewReplacer("−", "-", "–", "-", "(", "-")

func sameAmounts(a, b string) bool { return a == b || slices.Equal(amountsIn(a), amountsIn(b)) }

// unitReplaced reports whether each text names a unit or a currency that the other does not.
func unitReplaced(a, b string) bool {
	before, after := unitsIn(a), unitsIn(b)
	return len(without(before, after)) > 0 && len(without(after, before)) > 0
}

// otherAmount refuses a candidate whose label shows another amount, sign, currency or unit, or that stands beside
// another unit or currency.
func (s *search) otherAmount(c *candidate) string {
	was := s.target
	var labels [][2]string
	switch {
	case was.Name == "" || c.Name == "":
	case was.kind().isField():
		// A placeholder's numbers are examples, so only its units count.
		if !sameAmounts(was.Name, c.Name) && (c.Text == "" || !sameAmounts(was.Name, c.Text) || unitReplaced(was.Name, c.Name)) {
			labels = append(labels, [2]string{was.Name, c.Name})
		}
	default:
		labels = append(labels, [2]string{was.Label(), c.Label()})
		if was.Text != "" && c.Text != "" || unitReplaced(was.Name, c.Name) {
			labels = append(labels, [2]string{was.Name, c.Name})
		}
	}
	for _, pair := range labels {
		if !sameAmounts(pair[0], pair[1]) && !sameAmounts(unnumbered(pair[0]), pair[1]) && !sameAmounts(pair[0], unnumbered(pair[1])) {
			if !hasDigit(pair[0] + pair[1]) {
				return quoted("%s and %s do not name the same unit or currency", pair[0], pair[1])
			}
			return quoted("%s and %s show different values", pair[0], pair[1])
		}
	}
	beside := [][2]string{{was.Text, c.Text}, {was.Caption, c.Caption}, {was.section(), c.section()}, {currencies(was.Row), currencies(c.Row)}}
	if was.kind().isField() {
		beside = append(beside, [2]string{was.Near, c.Near})
	}
	for _, pair := range beside {
		if unitReplaced(pair[0], pair[1]) {
			return quoted("it stood with %s, and the closest element stands with %s: another unit or currency", pair[0], pair[1])
		}
	}
	return ""
}

var currencySign = regexp.MustCompile(`\p{Sc}`)

func currencies(cells []string) string {
	return strings.Join(currencySign.FindAllString(strings.Join(cells, " "), -1), " ")
}
