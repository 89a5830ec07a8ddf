package safecsv

import "testing"

func TestNoCellBecomesAFormula(t *testing.T) {
	got := string(Encode([][]string{{"=1+1", " @SUM(A1)", "-2+3", "+cmd|' /C x'!A0", "\t=1"}, {"-12.50", "+3%", "-", "a=b", `say "hi", twice`}}))
	want := "'=1+1,' @SUM(A1),'-2+3,'+cmd|' /C x'!A0,'\t=1\n" + `-12.50,+3%,-,a=b,"say ""hi"", twice"` + "\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
