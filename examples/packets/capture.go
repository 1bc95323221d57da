package main

import (
	"bytes"
	"compress/gzip"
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
	// Unzipped first, since the pcapng reader would take a cut between two packets for the end.
	if unzipped, err := gzip.NewReader(bytes.NewReader(capture)); err == nil {
		if capture, err = io.ReadAll(unzipped); err != nil {
			return nil, 0, fmt.Errorf("unzipping it: %w", err)
		}
	}
	reader, err := newCaptureReader(capture)
	if err != nil {
		return nil, 0, fmt.Errorf("not a pcap or pcapng file: %w", err)
	}
	first := reader.LinkType()
	if first == layers.LinkTypeIPv4 || first == layers.LinkTypeIPv6 {
		first = layers.LinkTypeRaw // These are bare IP too, and gopacket has no decoder for them.
	}
	source := gopacket.NewPacketSource(reader, first, gopacket.WithLazy(true))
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

// tupleOf reads the outermost headers, so a tunnel is one flow between its ends. It
// leaves the ports zero where there are none, as in ICMP, GRE or a fragment.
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
	if transport := outerTransport(packet); transport != nil {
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

// outerTransport returns nil if the first transport header belongs to a tunnelled packet.
func outerTransport(packet gopacket.Packet) gopacket.TransportLayer {
	outer, transport := packet.NetworkLayer(), packet.TransportLayer()
	for _, layer := range packet.Layers() {
		if layer == transport {
			return transport
		}
		if _, isIP := layer.(gopacket.NetworkLayer); isIP && layer != outer {
			break
		}
	}
	return nil
}
