package main

import (
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// A link is the parts of a URL that a blocklist looks at, each in one spelling.
// A filter compares bytes, so entries and URLs must go through the same parser.
type link struct {
	host  string // lower-case ASCII, without a port
	path  string // empty, or with a slash first and none last
	query string // empty, or with a question mark first
}

func (l link) String() string { return l.host + l.path + l.query }

func (l link) hostIsAddress() bool {
	_, err := netip.ParseAddr(l.host)
	return err == nil
}

var (
	scheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)
	hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// Like a browser, this allows underscores and hyphens anywhere.
	hostProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// parseLink parses a URL, with or without its scheme.
func parseLink(s string) (link, error) {
	u, err := url.Parse("//" + scheme.ReplaceAllString(s, ""))
	if err != nil {
		return link{}, err
	}
	var l link
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
		l.host = addr.Unmap().String()
	} else {
		host, err := hostProfile.ToASCII(u.Hostname())
		if l.host = strings.Trim(host, "."); err != nil || !hostName.MatchString(l.host) {
			return link{}, fmt.Errorf("%q is not a host name (a name covers its subdomains without a wildcard)", u.Hostname())
		}
	}
	clean := url.URL{Path: strings.TrimSuffix(path.Clean("/"+u.Path), "/")}
	l.path = clean.EscapedPath()
	if u.RawQuery != "" {
		l.query = "?" + u.RawQuery
	}
	return l, nil
}
