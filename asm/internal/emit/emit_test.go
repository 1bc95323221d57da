package emit

import "testing"

func TestCheckRegisters(t *testing.T) {
	for body, allowed := range map[string]bool{
		"addAVX2(SB)\n\tVPOR Y1, Y15, Y2":      true,
		"addAVX2(SB)\n\tVPADDQ Y1, Y16, Y2":    false,
		"addAVX2(SB)\n\tVPADDQ Z1, Z2, Z2":     false,
		"addAVX2(SB)\n\tKMOVQ AX, K1":          false,
		"addAVX512(SB)\n\tVPADDQ Y1, Y16, Y31": true,
		"addAVX512(SB)\n\tMOVQ (R15), AX":      false,
	} {
		if err := checkRegisters("\nTEXT ·" + body); (err == nil) != allowed {
			t.Errorf("%q: error %v, want allowed = %v", body, err, allowed)
		}
	}
}
