package bridge

// killGroup has nothing to do: all descendants are in the runner's job, which has been closed.
func killGroup(int) {}
