package main

import (
	"net/netip"

	"github.com/bloom/bloom"
)

// A packet's 5-tuple is a record of fixed width. Every address takes 16 bytes,
// here and in the blocklist: as 4 bytes, an IPv4 address would be another key.
const (
	addrWidth     = 16
	sourceAt      = 0
	destinationAt = sourceAt + addrWidth
	portsAt       = destinationAt + addrWidth
	protocolAt    = portsAt + 4
	tupleWidth    = protocolAt + 1
)

const burstPackets = 32

// A flow is forgotten once it has been silent for three or four generations.
const (
	flowGenerations = 4
	flowRate        = 0.001
)

type verdict uint8

const (
	knownFlow verdict = iota // or, at the flow filter's rate, a new one that was missed
	newFlow                  // certainly the first packet of its flow, or the first after a long silence
	blocked                  // certainly from or to a blocked address
)

// A stage judges bursts of packets without allocating.
type stage struct {
	blocklist map[[addrWidth]byte]bool // stands for a list too large for the CPU's cache
	suspects  *bloom.Filter            // the same addresses
	flows     *bloom.Window            // the recent tuples, of which there is no exact copy

	flowCapacity        int // of a generation
	listReads, advances int
}

func newStage(blocklist []netip.Addr, flowCapacity int) (*stage, error) {
	suspects, err := bloom.New(len(blocklist), 0.001)
	if err != nil {
		return nil, err
	}
	flows, err := bloom.NewWindow(flowCapacity, flowRate, flowGenerations)
	if err != nil {
		return nil, err
	}
	s := &stage{blocklist: map[[addrWidth]byte]bool{}, suspects: suspects, flows: flows, flowCapacity: flowCapacity}
	for _, addr := range blocklist {
		key := addr.As16()
		s.blocklist[key] = true
		suspects.Add(key[:])
	}
	return s, nil
}

// judge returns a verdict for each of up to burstPackets tuples that lie back to back.
func (s *stage) judge(tuples []byte) (verdicts [burstPackets]verdict) {
	// Ageing by count keeps the rate under any load. A ticker would give flows a timeout instead.
	if s.flows.Added() >= s.flowCapacity {
		s.flows.Advance()
		s.advances++
	}

	// Every packet renews its flow. Blocked flows are recorded too, so that the burst
	// need not be compacted.
	var seen [burstPackets]bool
	s.flows.TestAndAddBatch(bloom.Fixed(tuples, tupleWidth), seen[:])
	for i := range len(tuples) / tupleWidth {
		if !seen[i] {
			verdicts[i] = newFlow
		}
	}

	var hits [burstPackets]uint32
	for _, at := range [...]int{sourceAt, destinationAt} {
		for _, i := range s.suspects.Select(hits[:0], bloom.Strided(tuples, at, addrWidth, tupleWidth)) {
			s.listReads++ // A false positive must not drop a good packet.
			if s.blocklist[[addrWidth]byte(tuples[int(i)*tupleWidth+at:])] {
				verdicts[i] = blocked
			}
		}
	}
	return verdicts
}
