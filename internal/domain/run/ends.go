package run

// Ends reports whether a run has Ended once it holds a fact of this type, for readers that do not fold.
func Ends(factType string) bool {
	switch factType {
	case Completed{}.Type(), Failed{}.Type(), Cancelled{}.Type(), Continued{}.Type(), Erased{}.Type():
		return true
	}
	return false
}
