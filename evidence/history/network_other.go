//go:build !linux && !darwin && !windows

package history

func onNetwork(string) bool { return false }
