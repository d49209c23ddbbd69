//go:build !linux

package proc

// PreferThroughput does nothing here: only Linux has a batch policy.
func PreferThroughput() {}
