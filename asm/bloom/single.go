package bloom

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/secret"
)

// The kernels for one key. AVX-512 measured no faster, so both tiers run these.

// activeTier is package bloom's pointer to the tier in use, of which 0 is pure Go.
var activeTier = NewDataAddr(Symbol{Name: "·activeTier"}, 0)

// A single is a kernel that takes a key through all its rounds.
type single struct {
	table  Mem
	rounds reg.Register // those left
	hash   reg.Register
	mix    reg.Register
}

// beginSingle hands the call to the kernel's Go twin unless there are blocks and
// a vector unit. It does so itself because the Go method that calls it can be
// inlined only if it makes one call, and a level more costs a third of the time.
func beginSingle(verb, kind string) single {
	TEXT(verb+kind+"AVX2", NOSPLIT, "func(t *struct{}, key uint64) bool")
	s := single{table: Mem{Base: Load(Param("t"), GP64())}}
	s.rounds = emit.Value(s.table.Offset(layout.TableRounds))
	CMPB(Mem{Base: emit.Value(activeTier)}, U8(0))
	JEQ(LabelRef("twin"))
	TESTQ(s.rounds, s.rounds)
	JEQ(LabelRef("twin"))

	if kind == "Int" {
		s.hash = hashInt(s.table, emit.Argument("key"), emit.Value(U64(secret.Scramble)))
	} else {
		s.hash = emit.Value(emit.Argument("key"))
	}
	s.mix = emit.Value(U64(layout.Multiplier))
	return s
}

func endSingle(verb, kind string) {
	emit.Leave()
	Label("twin")
	emit.TailCall(verb + kind + "Generic")
}

func querySingle(kind string) {
	s := beginSingle("query", kind)
	Label("round")
	block, pattern := locateOne(s.table, s.hash, s.mix)
	prepareOne("query", pattern)
	tops := testedBits(block, spread(pattern))
	// The last round has no branch on its answer.
	DECQ(s.rounds)
	JEQ(LabelRef("answer"))
	CMPL(tops, U8(0b1111))
	JEQ(LabelRef("round"))
	Label("answer")
	present := GP8()
	CMPL(tops, U8(0b1111))
	SETEQ(present)
	Store(present, ReturnIndex(0))
	endSingle("query", kind)
}

func addSingle(kind string) {
	s := beginSingle("add", kind)
	a, present, no := newAdder(emit.AVX2), emit.Value(U32(1)), emit.Counter()
	Label("round")
	block, pattern := locateOne(s.table, s.hash, s.mix)
	prepareOne("add", pattern)
	a.testAndSet(block, a.masks(spread(pattern)))
	CMOVQNE(no, present)
	DECQ(s.rounds)
	JNE(LabelRef("round"))
	Store(present.As8(), ReturnIndex(0))
	endSingle("add", kind)
}
