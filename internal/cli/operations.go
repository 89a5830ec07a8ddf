package cli

// operations are the commands that work on the streams themselves, with no gateway.
type operations struct{}
