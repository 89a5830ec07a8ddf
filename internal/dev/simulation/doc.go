// Package simulation tests the pure packages together, under every interleaving
// that a seed gives: crashes, freezes, delays, repeated requests and schedulers
// that compete. It has only tests. To see one seed's story:
//
//	go test ./internal/dev/simulation -seed 1234
package simulation
