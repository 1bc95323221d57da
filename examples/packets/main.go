// Packets runs a capture through a filter stage in bursts of 32. The stage drops
// packets from or to blocked addresses, and spots the first packet of each flow.
// It forgets flows that fall silent, so its memory is fixed.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/netip"
	"slices"
	"time"

	"github.com/bloom/bloom/examples/internal/input"
)

const madeUpFlows = 50_000

func main() {
	pcapPath := flag.String("pcap", "", "capture `file`, pcap or pcapng, gzipped or not")
	blockPath := flag.String("block", "", "`file` of addresses to block, one on a line")
	flows := flag.Int("flows", 10_000, "the flows in each of the four generations that are remembered")
	input.ParseFlags()
	if err := run(*pcapPath, *blockPath, *flows); err != nil {
		log.Fatal(err)
	}
}

func run(pcapPath, blockPath string, flowCapacity int) (err error) {
	var blocklist []netip.Addr
	if blockPath != "" {
		if blocklist, err = input.Parse(blockPath, netip.ParseAddr); err != nil {
			return err
		}
	} else if pcapPath == "" {
		blocklist = makeBlocklist(madeUpFlows)
	}
	s, err := newStage(blocklist, flowCapacity)
	if err != nil {
		return fmt.Errorf("-flows: %w", err)
	}
	var capture []byte
	if pcapPath != "" {
		capture, err = input.Bytes(pcapPath)
	} else {
		capture, err = makeCapture(makeTraffic(madeUpFlows, 500_000))
	}
	if err != nil {
		return err
	}
	tuples, others, err := decode(capture) // All first, so that the clock sees only the stage.
	if err != nil {
		return fmt.Errorf("%s: %w", pcapPath, err)
	}

	var counts [blocked + 1]int
	start := time.Now()
	for burst := range slices.Chunk(tuples, burstPackets*tupleWidth) {
		verdicts := s.judge(burst)
		for _, v := range verdicts[:len(burst)/tupleWidth] {
			counts[v]++
		}
	}
	elapsed := time.Since(start)

	packets := len(tuples) / tupleWidth
	fmt.Printf("%d IP packets (%d others skipped): %d blocked, %d that begin a flow, %d of known flows\n",
		packets, others, counts[blocked], counts[newFlow], counts[knownFlow])
	fmt.Printf("blocklist of %d addresses: %d reads, against %d without its filter\n", len(s.blocklist), s.listReads, 2*packets)
	fmt.Printf("%d generations of %d flows, advanced %d times: %d bytes, against %d for their tuples; it now misses %.2g%% of new flows\n",
		flowGenerations, flowCapacity, s.advances, s.flows.SizeBytes(), int64(flowCapacity)*flowGenerations*tupleWidth, 100*s.flows.EstimatedRate())
	fmt.Printf("filter stage: %.1f million packets a second\n", float64(packets)/elapsed.Seconds()/1e6)
	return nil
}
