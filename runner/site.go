package runner

import (
	"slices"

	"retrial/runner/internal/driver"
)

// ownOrigins are the app's: the base URL's, the web servers', and those that the user lists.
func ownOrigins(o Options) []string {
	addresses := append([]string{o.BaseURL}, o.Config.HeaderOrigins...)
	for _, server := range o.Config.WebServers {
		addresses = append(addresses, server.URL)
	}
	var origins []string
	for _, address := range addresses {
		if origin := driver.OriginOf(address); origin != "" && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}
