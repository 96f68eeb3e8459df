package infer

// make puts libtokenizers.a here.

// #cgo LDFLAGS: -L${SRCDIR}/../../.build
import "C"
