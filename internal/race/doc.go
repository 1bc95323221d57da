// Package race tells the race detector what assembly reads and writes, which
// it cannot see for itself.
package race
