package demo

// fault is what goes wrong for one load of a page.
type fault int

const (
	none         fault = iota
	staleQuote         // the API prices the cart as it was at first
	brokenQuote        // the API answers 500
	hungQuote          // the API never answers
	lateScript         // the cart's script arrives after the customer has changed something
	noRemove           // the page lacks its Remove buttons
	botChallenge       // a bot filter stands in for the page
	gatewayDown        // the gateway answers 503
	hungPage           // the page never answers
)

// script gives the fault of each load of /<scenario>/. The last one repeats.
func script(scenario string) []fault {
	switch scenario {
	case "cart":
		return []fault{none}
	case "express":
		return []fault{hungQuote, none}
	case "quantity":
		return []fault{lateScript, none}
	case "members":
		return []fault{brokenQuote}
	case "remove":
		return []fault{staleQuote, noRemove}
	case "filtered":
		return []fault{botChallenge}
	case "deploying":
		return []fault{gatewayDown}
	case "locked":
		return []fault{hungPage}
	}
	return nil
}
