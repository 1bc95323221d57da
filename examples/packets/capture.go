package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

type captureReader interface {
	gopacket.PacketDataSource
	LinkType() layers.LinkType
}

func newCaptureReader(capture []byte) (captureReader, error) {
	const pcapngMagic = "\x0a\x0d\x0d\x0a"
	if bytes.HasPrefix(capture, []byte(pcapngMagic)) {
		return pcapgo.NewNgReader(bytes.NewReader(capture), pcapgo.NgReaderOptions{ErrorOnMismatchingLinkType: true})
	}
	return pcapgo.NewReader(bytes.NewReader(capture))
}

// decode returns the tuples of a capture's IP packets, and the number of other packets.
func decode(capture []byte) (tuples []byte, others int, err error) {
	reader, err := newCaptureReader(capture)
	if err != nil {
		return nil, 0, fmt.Errorf("not a pcap or pcapng file: %w", err)
	}
	source := gopacket.NewPacketSource(reader, reader.LinkType(), gopacket.WithLazy(true))
	for number := 1; ; number++ {
		packet, err := source.NextPacket()
		switch {
		case errors.Is(err, io.EOF) && len(tuples) == 0:
			return nil, 0, fmt.Errorf("no IP packets among %d of link type %v", others, reader.LinkType())
		case errors.Is(err, io.EOF):
			return tuples, others, nil
		case err != nil:
			return nil, 0, fmt.Errorf("packet %d: %w", number, err)
		}
		if tuple, ok := tupleOf(packet); ok {
			tuples = append(tuples, tuple[:]...)
		} else {
			others++
		}
	}
}

// tupleOf leaves the ports zero where there are none, as in ICMP or a fragment.
func tupleOf(packet gopacket.Packet) (tuple [tupleWidth]byte, ok bool) {
	var source, destination net.IP
	var protocol layers.IPProtocol
	switch ip := packet.NetworkLayer().(type) {
	case *layers.IPv4:
		source, destination, protocol = ip.SrcIP.To16(), ip.DstIP.To16(), ip.Protocol
	case *layers.IPv6:
		source, destination, protocol = ip.SrcIP, ip.DstIP, ip.NextHeader
	}
	if source == nil || destination == nil {
		return tuple, false
	}
	copy(tuple[sourceAt:], source)
	copy(tuple[destinationAt:], destination)
	if transport := packet.TransportLayer(); transport != nil {
		copy(tuple[portsAt:protocolAt], transport.LayerContents()) // Its header begins with the two ports.
		switch transport.(type) {                                  // IPv6 may have named an extension header instead.
		case *layers.TCP:
			protocol = layers.IPProtocolTCP
		case *layers.UDP:
			protocol = layers.IPProtocolUDP
		}
	}
	tuple[protocolAt] = byte(protocol)
	return tuple, true
}
