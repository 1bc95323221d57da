// Package bloom emits the kernels of the blocked filter.
package bloom

import (
	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/asm/internal/pipeline"
)

// Kernels emits them all.
func Kernels() {
	for _, u := range emit.Units {
		for _, s := range []pipeline.Source{pipeline.GivenHashes, intKeys, shortKeys} {
			query(u, s)
			add(u, s)
			testAndAdd(u, s)
		}
	}
	query(emit.VBMI, pipeline.GivenHashes)
	query(emit.VBMI, intKeys)
	query(emit.VBMI, packedKeys)
	add(emit.VBMI, packedKeys)
	testAndAdd(emit.VBMI, packedKeys)

	for _, kind := range []string{"Hash", "Int"} {
		querySingle(kind)
		addSingle(kind)
	}
	for _, verb := range []string{"query", "add", "testAndAdd"} {
		for _, s := range burstSources {
			burst(verb, s)
		}
	}
	unite()
	countBits()
}
