#!/usr/bin/env bash
# unpack.sh BUILD WORK makes the packages, checks that they hold the same files, and leaves the
# tarball's in WORK/prefix. Its last line is the unpacked program's version.
set -euo pipefail
build=$1
work=$2

rm -rf "$work"
mkdir -p "$work/prefix"
cd "$work"
cpack --config "$build/CPackConfig.cmake"
tar -xf heatbath-*.tar.gz -C prefix --strip-components=1
dpkg-deb --extract heatbath_*.deb deb
diff -r deb/usr prefix
dpkg-deb --field heatbath_*.deb Depends | grep libopencv-imgcodecs
if grep -rIF -e "$build" -e "$(dirname "$(dirname "$(dirname "$0")")")/" prefix/lib; then
  echo "the package names the folders that it was made in" && exit 1
fi
prefix/bin/heatbath --version
