package main

import (
	"bytes"
	"compress/gzip"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tuplesOf(t *testing.T, traffic []flow) []byte {
	t.Helper()
	capture, err := makeCapture(traffic)
	check(t, err)
	tuples, others, err := decode(capture)
	check(t, err)
	if len(tuples) != len(traffic)*tupleWidth || others != 0 {
		t.Fatalf("decoded %d of %d packets", len(tuples)/tupleWidth, len(traffic))
	}
	return tuples
}

func TestVerdictsMatchExactSets(t *testing.T) {
	const flows = 2000
	traffic, blocklist := makeTraffic(flows, 5001), makeBlocklist(flows)
	// Flows that differ from another in one field alone.
	for _, f := range traffic[:20] {
		traffic = append(traffic,
			flow{netip.AddrPortFrom(f.from.Addr(), 1), f.to, f.protocol},
			flow{f.from, netip.AddrPortFrom(f.to.Addr(), 1), f.protocol},
			flow{f.from, f.to, layers.IPProtocolTCP + layers.IPProtocolUDP - f.protocol})
	}
	s, err := newStage(blocklist, flows/8)
	check(t, err)
	var got []verdict
	var generations []int // of each burst
	for burst := range slices.Chunk(tuplesOf(t, traffic), burstPackets*tupleWidth) {
		verdicts := s.judge(burst)
		got = append(got, verdicts[:len(burst)/tupleWidth]...)
		generations = append(generations, s.advances)
	}

	lastSeen, missed, returned := map[flow]int{}, 0, 0
	for i, f := range traffic {
		want, now := knownFlow, generations[i/burstPackets]
		then, seen := lastSeen[f]
		switch {
		case slices.Contains(blocklist, f.from.Addr()) || slices.Contains(blocklist, f.to.Addr()):
			want = blocked
		case !seen:
			want = newFlow
		case now-then >= flowGenerations:
			want = newFlow
			returned++
		}
		lastSeen[f] = now
		if want == newFlow && got[i] == knownFlow {
			missed++
		} else if got[i] != want {
			t.Fatalf("packet %d, %v: got verdict %d, want %d", i, f, got[i], want)
		}
	}
	if missed > flows/500 || returned == 0 || !slices.Contains(got, blocked) || s.listReads > len(traffic)/10 {
		t.Errorf("missed %d of %d flows, saw %d return, and read the blocklist %d times", missed, len(lastSeen), returned, s.listReads)
	}
}

func TestStageDoesNotAllocate(t *testing.T) {
	traffic := makeTraffic(100, burstPackets)
	s, err := newStage([]netip.Addr{traffic[0].to.Addr()}, 1) // so that each burst advances
	check(t, err)
	burst := tuplesOf(t, traffic)
	if allocations := testing.AllocsPerRun(10, func() { s.judge(burst) }); allocations != 0 {
		t.Errorf("a burst allocates %v times", allocations)
	}
}

func TestPcapngOfEthernet(t *testing.T) {
	f := makeTraffic(2, 1)[0]
	var file bytes.Buffer
	writer, err := pcapgo.NewNgWriter(&file, layers.LinkTypeEthernet)
	check(t, err)
	ipType := layers.EthernetTypeIPv4
	if f.from.Addr().Is6() {
		ipType = layers.EthernetTypeIPv6
	}
	for _, kind := range []layers.EthernetType{layers.EthernetTypeARP, ipType} {
		frame := &layers.Ethernet{SrcMAC: make([]byte, 6), DstMAC: make([]byte, 6), EthernetType: kind}
		buffer := gopacket.NewSerializeBuffer()
		check(t, gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true},
			append([]gopacket.SerializableLayer{frame}, f.headers()...)...))
		size := len(buffer.Bytes())
		check(t, writer.WritePacket(gopacket.CaptureInfo{CaptureLength: size, Length: size}, buffer.Bytes()))
	}
	check(t, writer.Flush())
	tuples, others, err := decode(file.Bytes())
	if want := tuplesOf(t, []flow{f}); err != nil || others != 1 || !bytes.Equal(tuples, want) {
		t.Errorf("got %x, %d others and %v; want %x and 1 other", tuples, others, err, want)
	}
}

// pcapngOf returns a capture of one packet.
func pcapngOf(t *testing.T, link layers.LinkType, headers ...gopacket.SerializableLayer) []byte {
	t.Helper()
	var file bytes.Buffer
	writer, err := pcapgo.NewNgWriter(&file, link)
	check(t, err)
	buffer := gopacket.NewSerializeBuffer()
	check(t, gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true}, headers...))
	size := len(buffer.Bytes())
	check(t, writer.WritePacket(gopacket.CaptureInfo{CaptureLength: size, Length: size}, buffer.Bytes()))
	check(t, writer.Flush())
	return file.Bytes()
}

func wantFlow(t *testing.T, name string, capture []byte, f flow) {
	t.Helper()
	want := tuplesOf(t, []flow{{f.from, f.to, layers.IPProtocolUDP}})
	want[protocolAt] = byte(f.protocol)
	if got, _, err := decode(capture); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s: got %x and %v, want %x", name, got, err, want)
	}
}

var (
	flow4 = flow{netip.MustParseAddrPort("192.0.2.1:1024"), netip.MustParseAddrPort("192.0.2.2:80"), layers.IPProtocolTCP}
	flow6 = flow{netip.MustParseAddrPort("[2001:db8::1]:1025"), netip.MustParseAddrPort("[2001:db8::2]:443"), layers.IPProtocolTCP}
)

func TestLinkTypesOfOneIPVersion(t *testing.T) {
	wantFlow(t, "228", pcapngOf(t, layers.LinkTypeIPv4, flow4.headers()...), flow4)
	wantFlow(t, "229", pcapngOf(t, layers.LinkTypeIPv6, flow6.headers()...), flow6)
}

func TestATunnelIsOneFlowBetweenItsEnds(t *testing.T) {
	from, to := netip.MustParseAddr("198.51.100.1"), netip.MustParseAddr("198.51.100.2")
	for protocol, inner := range map[layers.IPProtocol][]gopacket.SerializableLayer{
		layers.IPProtocolIPv4: flow4.headers(),
		layers.IPProtocolIPv6: flow6.headers(),
		layers.IPProtocolGRE:  append([]gopacket.SerializableLayer{&layers.GRE{Protocol: layers.EthernetTypeIPv4}}, flow4.headers()...),
	} {
		outer := flow{netip.AddrPortFrom(from, 0), netip.AddrPortFrom(to, 0), protocol}
		wantFlow(t, protocol.String(), pcapngOf(t, layers.LinkTypeRaw, append(outer.headers()[:1], inner...)...), outer)
	}
}

func TestGzippedCaptures(t *testing.T) {
	pcap, err := makeCapture([]flow{flow4})
	check(t, err)
	for name, capture := range map[string][]byte{"pcap": pcap, "pcapng": pcapngOf(t, layers.LinkTypeRaw, flow4.headers()...)} {
		var file bytes.Buffer
		writer := gzip.NewWriter(&file)
		_, err := writer.Write(capture)
		check(t, err)
		check(t, writer.Close())
		wantFlow(t, name, file.Bytes(), flow4)
		if _, _, err := decode(file.Bytes()[:file.Len()-12]); err == nil {
			t.Errorf("%s: a cut file is read", name)
		}
	}
}

func TestBadCaptures(t *testing.T) {
	capture, err := makeCapture(makeTraffic(3, 3))
	check(t, err)
	for want, data := range map[string][]byte{
		"not a pcap":    []byte("192.0.2.1 192.0.2.2 1024 53 17\n"),
		"no IP packets": capture[:24],
		"packet 3":      capture[:len(capture)-1],
	} {
		if _, _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
