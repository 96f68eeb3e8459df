#!/bin/sh
# Usage: onnxruntime.sh cpu|gpu FOLDER
# Unpacks onnxruntime's libraries into FOLDER, from the wheel that Microsoft publishes for this
# platform. pip does the download, so that its mirror and proxy settings hold, and checks the hash.
set -eu
flavour=$1 folder=$2 package=onnxruntime version=1.32.0
case "$flavour $(uname -sm)" in
"cpu Linux x86_64") platform=manylinux_2_28_x86_64 hash=5a34fc4dfeb5a7b4a74c95dcba1e773d722abda720b474edf1b0c419dc6d163d ;;
"cpu Linux aarch64") platform=manylinux_2_28_aarch64 hash=2303372a85299b6757b0e11e1cbf13e410ddf7e10c37f4b37e99d1c90e7daf7c ;;
"cpu Darwin arm64") platform=macosx_14_0_arm64 hash=366b9e53d07812cc5c92822cecf7563b76a8a0f32ba3bb8dd232a206ac3bcb6c ;;
"gpu Linux x86_64") package=onnxruntime-gpu platform=manylinux_2_28_x86_64 hash=04d62a0c3df806ece84aa0021b5a5fa7f0ec4a677e96703fb6d7b64c49f12580 ;;
"gpu Linux aarch64") package=onnxruntime-gpu platform=manylinux_2_34_aarch64 hash=959ad743219892960dda2feb99429472d7e3c9e90ea0a32a4accdc3366ed029a ;;
*) echo "There is no $flavour build of onnxruntime for $(uname -sm). Lamella builds on Linux and on Macs with Apple silicon, and GPU=1 needs Linux." >&2; exit 1 ;;
esac

work=$folder.part
rm -rf "$work"
mkdir -p "$work/lib"
trap 'rm -rf "$work"' EXIT
echo "$package==$version --hash=sha256:$hash" >"$work/pin.txt"
python3 -m pip download --quiet --no-deps --only-binary :all: --require-hashes \
	--python-version 3.11 --platform "$platform" --dest "$work" --requirement "$work/pin.txt"
python3 -m zipfile --extract "$work"/*.whl "$work"
for library in "$work"/onnxruntime/capi/libonnxruntime*; do
	mv "$library" "$work/lib/$(basename "$library" | sed "s/\.$version//")"
done
rm -f "$work"/lib/*tensorrt*
mv "$work/onnxruntime/LICENSE" "$work/lib/onnxruntime-LICENSE"
mv "$work/onnxruntime/ThirdPartyNotices.txt" "$work/lib/onnxruntime-ThirdPartyNotices.txt"
rm -rf "$folder"
mv "$work/lib" "$folder"
