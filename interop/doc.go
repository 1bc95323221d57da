// Package interop has only tests. They compare the packages under compat with
// other Go implementations of the same formats, on random keys. It is a module
// of its own so that those implementations stay out of users' builds.
package interop
