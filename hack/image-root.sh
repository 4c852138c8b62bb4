#!/usr/bin/env bash
# image-root.sh BINARY DIR: assembles the image's root filesystem in the new folder DIR. The Dockerfile calls this, and
# so do the tests, which run the operator from it in a chroot.
set -euo pipefail
shopt -s inherit_errexit

(($# == 2)) || { echo "usage: $0 BINARY DIR" >&2; exit 2; }
binary=$1
root=$2
umask 022
mkdir "$root"

install -D --strip "$binary" "$root/usr/bin/evenkeel"
install -D --mode 644 "$(dirname "$0")/../LICENSE" "$root/usr/share/doc/evenkeel/LICENSE"

needed=$(ldd "$binary")
if grep 'not found' <<<"$needed" >&2; then exit 1; fi
mapfile -t libraries < <(grep --only-matching '/[^ ]*' <<<"$needed")
certificates=/etc/ssl/certs/ca-certificates.crt
cp --parents --dereference "${libraries[@]}" $certificates "$root"
# Where OpenSSL looks by default.
mkdir -p "$root/usr/lib/ssl"
ln -s $certificates "$root/usr/lib/ssl/cert.pem"

cp --parents --recursive /usr/share/zoneinfo "$root"
rm -rf "$root"/usr/share/zoneinfo/{localtime,posix,right}

echo 'nonroot:x:65532:65532::/:/sbin/nologin' >"$root/etc/passwd"
echo 'nonroot:x:65532:' >"$root/etc/group"
echo 'hosts: files dns' >"$root/etc/nsswitch.conf"

# The libraries' licences, and their versions where vulnerability scanners look for them.
if command -v dpkg-query >/dev/null; then
  # dpkg knows some libraries under /lib and others under /usr/lib.
  mapfile -t patterns < <(realpath "${libraries[@]}" | sed -E 's|^(/usr)?|*|')
  packages=$(dpkg-query --search "${patterns[@]}" | cut -d: -f1 | sort -u)
  mkdir -p "$root/var/lib/dpkg/status.d"
  for package in $packages ca-certificates tzdata; do
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
    install -D --mode 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
  done
  cp --dereference /etc/os-release "$root/etc"
fi
