// Package porttest gives tests a loopback port on which nothing listens.
package porttest

import (
	"net"
	"strconv"
	"testing"
)

// Closed returns a port that refuses connections until a server asks for it by number. A connection that stays
// open keeps the system from giving it to another test's server meanwhile.
func Closed(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	keep := func(end net.Conn, err error) {
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = end.Close() })
	}
	keep(net.Dial("tcp", listener.Addr().String()))
	keep(listener.Accept())
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
