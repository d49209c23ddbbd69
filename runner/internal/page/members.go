package page

import (
	"regexp"
	"slices"
	"strings"
)

// A form's fields hide the form's own members: with <input name="matches"> inside it, form.matches is that input. A
// document's images and forms do the same to it. So in the engine that a page gets, x.matches is x[MEMBERS.matches],
// and engine/members.js changes that key once a page hides the member. A member that the engine uses on elements of
// any kind belongs in this list.
var domMembers = strings.Fields(`ELEMENT_NODE TEXT_NODE activeElement addEventListener assignedSlot attributes body
	checkVisibility childElementCount childNodes children classList clientHeight clientLeft clientTop clientWidth
	cloneNode closest contains documentElement firstChild firstElementChild focus getAnimations getAttribute
	getAttributeNames getBoundingClientRect getClientRects getRootNode hasAttribute hasAttributes head hidden id
	innerHTML innerText isConnected isContentEditable labels lastChild lastElementChild localName matches
	nextElementSibling nextSibling nodeName nodeType nodeValue offsetHeight offsetLeft offsetParent offsetTop
	offsetWidth ownerDocument parentElement parentNode previousElementSibling previousSibling querySelector
	querySelectorAll scrollBy scrollHeight scrollIntoView scrollLeft scrollTop scrollWidth shadowRoot style tagName
	textContent title`)

// memberAccess matches any member. It also matches strings and spreads, so that what is in them or follows them is passed over.
var memberAccess = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\.\.\.\w*|\??\.\w+`)

func declareMembers() string {
	return "const MEMBERS = Object.fromEntries(\"" + strings.Join(domMembers, " ") + "\".split(\" \").map((name) => [name, name]));\n"
}

func throughMembers(script string) string {
	return memberAccess.ReplaceAllStringFunc(script, func(found string) string {
		optional, name, _ := strings.Cut(found, ".")
		switch {
		case found[0] == '"' || !slices.Contains(domMembers, name):
			return found
		case optional != "":
			return "?.[MEMBERS." + name + "]"
		}
		return "[MEMBERS." + name + "]"
	})
}
