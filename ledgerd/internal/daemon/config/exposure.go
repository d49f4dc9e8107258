package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// Loopback reports whether host can only be this machine.
func Loopback(host string) bool {
	addr, _ := netip.ParseAddr(host) // the zero address is not loopback
	return host == "localhost" || addr.IsLoopback()
}

func (c *Config) checkExposure() error {
	host, _, err := net.SplitHostPort(c.Listen)
	switch {
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("TLS needs both --tls-cert and --tls-key (tls_cert and tls_key in ledgerd.toml)")
	case err == nil && c.TLSCert == "" && !c.PlainHTTP && !Loopback(host):
		return fmt.Errorf("listening on %s without TLS would send tokens over the network in the clear; "+
			"give --tls-cert and --tls-key, or --plain-http if the network is private", c.Listen)
	}
	return nil
}
