#!/bin/sh
# Names everything that the build needs and this machine lacks.
status=0
need() {
	probe=$1
	shift
	if ! eval "$probe" >/dev/null 2>&1; then
		echo "Lamella needs $*" >&2
		status=1
	fi
}
compilers="install build-essential (Debian, Ubuntu) or gcc-c++ (Fedora), or run xcode-select --install (macOS)"
need "go version" "Go 1.27 or later: install it from https://go.dev/dl"
need "${CC:-cc} --version" "a C compiler: $compilers"
need "${CXX:-c++} --version" "a C++ compiler and its library: $compilers"
need "cargo --version" "Rust 1.100 or later, to build the tokenizer library: install it from https://rustup.rs"
need "python3 -m pip --version" "Python 3 with pip, to fetch onnxruntime: install python3-pip"
exit $status
