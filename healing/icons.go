package healing

import (
	"regexp"
	"slices"
	"strings"
)

// iconStyle holds the words of an icon's name that say which set it is from or how it is drawn.
var iconStyle = strings.Fields(`fa fas far fab bi mdi ti ri pi cil la ion md ios lucide feather octicon anticon glyphicon oi zmdi uil bx
	material tabler icon icons ico i svg nav navbar ph o alt fill filled outline outlined line solid regular round rounded sharp light thin bold
	lg sm xs in circle square simple f`)

// iconSynonyms makes one word of the names that icon sets give to one picture. It is the word that a label would have.
var iconSynonyms = spellings(
	"search magnifying magnifier magnify glass loupe find", "delete trash bin can garbage", "close times x xmark cross remove dismiss",
	"edit pencil pen", "add plus new", "minus dash", "menu bars bar toggler hamburger burger navicon list reorder",
	"settings cog cogs gear gears", "refresh sync reload repeat rotate clockwise", "confirm check checkmark tick ok done",
	"notifications bell notification", "mail envelope email", "messages comments comment chat message", "user person account profile",
	"home house", "cart shopping basket", "save floppy disk", "copy clone clipboard", "print printer", "filter funnel",
	"more ellipsis dots kebab three", "help question", "attach paperclip", "arrow chevron angle caret", "view eye", "favorite star",
)

// drawn begins the digest of an icon's drawing, which follows its name.
const drawn = "drawn-"

var boxClass = regexp.MustCompile(`^\S+[-_]icon $`)

// iconWords says what an icon shows, in words that do not depend on the icon set. A drawing with no name has none.
func iconWords(icon string) []string {
	icon, _, _ = strings.Cut(icon, drawn)
	// A class such as "toolbar-icon" may say only where an icon is.
	isPicture := func(word string) bool { return iconSynonyms[word] != "" && word != "list" || len(meanings[word]) > 0 }
	if boxClass.MatchString(icon) && !slices.ContainsFunc(codeWords(icon), isPicture) {
		return nil
	}
	if box, inner, _ := strings.Cut(icon, " "); boxClass.MatchString(box+" ") && inner != "" && !slices.ContainsFunc(codeWords(box), isPicture) {
		icon = inner
	}
	var shown []string
	for _, word := range without(codeWords(icon), iconStyle) {
		if usual := iconSynonyms[word]; usual != "" {
			word = usual
		}
		if word = strings.TrimRight(word, "0123456789"); word != "" && !strings.HasSuffix(word, "icons") {
			shown = append(shown, word)
		}
	}
	slices.Sort(shown)
	return slices.Compact(shown)
}

// sameIcon reports whether two elements show the same picture, from whichever set.
func sameIcon(a, b *profile) bool {
	_, drawingA, _ := strings.Cut(a.Icon, drawn)
	_, drawingB, _ := strings.Cut(b.Icon, drawn)
	return a.Icon != "" && (a.Icon == b.Icon || boxClass.MatchString(a.Icon+" ") && strings.HasPrefix(b.Icon, a.Icon+" ")) || drawingA != "" && drawingA == drawingB || len(a.icon) > 0 && slices.Equal(a.icon, b.icon)
}

// iconSays reports whether an icon stands for a label, as a magnifier does for "Search" or a bin for "Remove".
func iconSays(icon, label []string) bool {
	if len(icon) == 0 || len(label) == 0 {
		return false
	}
	label = without(label, []string{"toggle", "open", "show"})
	for i, word := range label {
		if slices.Contains(icon, iconSynonyms[word]) || slices.Contains(icon, "menu") && (word == "navigation" || word == "sidebar") {
			label[i] = icon[0]
		}
	}
	said := func(word string) bool { return slices.Contains(icon, word) || echoed(word, icon) }
	return len(icon) == 1 && len(label) > 0 && !slices.ContainsFunc(label, func(word string) bool { return !said(word) })
}
