package main

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// A flow is one direction of a made-up conversation.
type flow struct {
	from, to netip.AddrPort
	protocol layers.IPProtocol
}

// host returns made-up host n, in one of the two families.
func host(n int, ipv6 bool) netip.Addr {
	if ipv6 {
		return netip.AddrFrom16([16]byte{0: 0xfd, 13: byte(n >> 16), 14: byte(n >> 8), 15: byte(n)})
	}
	return netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)})
}

// makeBlocklist returns one in 50 of the hosts that makeTraffic uses for that many flows.
func makeBlocklist(flows int) (blocklist []netip.Addr) {
	for n := 0; n < 10*flows; n += 50 {
		blocklist = append(blocklist, host(n, false), host(n, true))
	}
	return blocklist
}

// makeTraffic returns the flow of each packet. Flows come and go: a tenth are active at a time.
func makeTraffic(flows, packets int) []flow {
	random := rand.New(rand.NewPCG(1, 2))
	distinct := make([]flow, flows)
	for i := range distinct {
		distinct[i] = flow{
			from:     netip.AddrPortFrom(host(random.IntN(10*flows), i%3 == 0), uint16(32768+random.IntN(28000))),
			to:       netip.AddrPortFrom(host(random.IntN(10*flows), i%3 == 0), 443),
			protocol: []layers.IPProtocol{layers.IPProtocolTCP, layers.IPProtocolUDP}[i%2],
		}
	}
	traffic := make([]flow, packets)
	for i := range traffic {
		oldest := int(int64(i) * int64(flows) / int64(packets))
		traffic[i] = distinct[(oldest+random.IntN(1+flows/10))%flows]
	}
	return traffic
}

// makeCapture returns a pcap file of traffic.
func makeCapture(traffic []flow) ([]byte, error) {
	var file bytes.Buffer
	writer := pcapgo.NewWriter(&file)
	if err := writer.WriteFileHeader(65535, layers.LinkTypeRaw); err != nil {
		return nil, err
	}
	buffer := gopacket.NewSerializeBuffer()
	for _, f := range traffic {
		if err := gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true}, f.headers()...); err != nil {
			return nil, err
		}
		size := len(buffer.Bytes())
		info := gopacket.CaptureInfo{Timestamp: time.Unix(0, 0), CaptureLength: size, Length: size}
		if err := writer.WritePacket(info, buffer.Bytes()); err != nil {
			return nil, err
		}
	}
	return file.Bytes(), nil
}

func (f flow) headers() []gopacket.SerializableLayer {
	source, destination := f.from.Addr().AsSlice(), f.to.Addr().AsSlice()
	headers := []gopacket.SerializableLayer{
		&layers.IPv4{Version: 4, TTL: 64, SrcIP: source, DstIP: destination, Protocol: f.protocol},
		&layers.TCP{SrcPort: layers.TCPPort(f.from.Port()), DstPort: layers.TCPPort(f.to.Port())},
	}
	if f.from.Addr().Is6() {
		headers[0] = &layers.IPv6{Version: 6, HopLimit: 64, SrcIP: source, DstIP: destination, NextHeader: f.protocol}
	}
	if f.protocol == layers.IPProtocolUDP {
		headers[1] = &layers.UDP{SrcPort: layers.UDPPort(f.from.Port()), DstPort: layers.UDPPort(f.to.Port())}
	}
	return headers
}
