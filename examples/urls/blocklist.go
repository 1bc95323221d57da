package main

import "github.com/bloom/bloom"

// A blocklist blocks a host with its subdomains, a path with all below it, or
// one path and query. It is for one goroutine, as it reuses its buffers.
type blocklist struct {
	exact   map[string]bool // stands for the full list, on a server
	filter  *bloom.Filter   // what a browser would hold
	longest int             // the length of the longest entry

	candidates []string
	hits       []uint32

	probes, confirmations int // of the filter, and of the full list
}

func newBlocklist(entries []link) (*blocklist, error) {
	filter, err := bloom.New(len(entries), 0.001)
	if err != nil {
		return nil, err
	}
	b := &blocklist{exact: map[string]bool{}, filter: filter}
	for _, entry := range entries {
		key := entry.String()
		b.exact[key] = true
		b.longest = max(b.longest, len(key))
		filter.AddString(key)
	}
	return b, nil
}

// match returns an entry that blocks l. A false positive costs a confirmation,
// and never blocks a good URL.
func (b *blocklist) match(l link) (entry string, blocked bool) {
	b.findCandidates(l)
	b.probes += len(b.candidates)
	b.hits = b.filter.Select(b.hits[:0], bloom.Strings(b.candidates))
	for _, i := range b.hits {
		b.confirmations++
		if b.exact[b.candidates[i]] {
			return b.candidates[i], true
		}
	}
	return "", false
}

// findCandidates lists the entries that would block l. Each is a suffix of the
// host and then a prefix of the rest, and so a substring that needs no copy.
func (b *blocklist) findCandidates(l link) {
	b.candidates = b.candidates[:0]
	text, pathEnd, isName := l.String(), len(l.host)+len(l.path), !l.hostIsAddress()
	for start := range len(l.host) {
		if isSuffix := start == 0 || isName && text[start-1] == '.'; !isSuffix {
			continue
		}
		for end := len(l.host); end <= min(len(text), start+b.longest); end++ {
			if end == len(text) || end == pathEnd || end < pathEnd && text[end] == '/' {
				b.candidates = append(b.candidates, text[start:end])
			}
		}
	}
}
