//go:build !cgo || !unix

package main

const noNative = "it needs cgo on Unix"

func boost(int, int64) (*contender, string) { return nil, noNative }

func limit(int, int64) (*contender, string) { return nil, noNative }
