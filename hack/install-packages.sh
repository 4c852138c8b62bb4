#!/usr/bin/env bash
# Installs the Debian packages that are missing from the named groups. Needs root or sudo only then.
set -euo pipefail

declare -A groups=(
  [build]="ca-certificates ccache cmake g++ libabsl-dev libbenchmark-dev libcivetweb-dev libcli11-dev libcpprest-dev
    libdeflate-dev libgmock-dev libgrpc++-dev libgtest-dev libprotobuf-dev libprotoc-dev libre2-dev libspdlog-dev libssl-dev
    libyaml-cpp-dev libyaml-dev mold ninja-build nlohmann-json3-dev openssl pkg-config prometheus-cpp-dev
    protobuf-compiler protobuf-compiler-grpc rapidjson-dev tzdata"
  [test]="curl dpkg-dev file jq prometheus"
  [bench]="time"
  [manifests]="jq"
  [package]="dpkg-dev file"
  [lint]="clang clang-format clang-tidy"
  [download]="ca-certificates curl"
)

wanted=()
for group in "$@"; do
  [[ -v groups[$group] ]] || { echo "$0: unknown group '$group'; choose from: ${!groups[*]}" >&2; exit 2; }
  # shellcheck disable=SC2206 # The lists are split on purpose.
  wanted+=(${groups[$group]})
done

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian, so nothing is installed. You need the equivalents of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

if ((EUID != 0)); then
  command -v sudo >/dev/null || { echo "Run as root: apt-get install ${missing[*]}" >&2; exit 1; }
  exec sudo --preserve-env=http_proxy,https_proxy,no_proxy "$0" "$@"
fi

echo "Installing ${missing[*]}" >&2
# Debian starts a server when it installs one. The tests start their own Prometheus, on loopback.
if [[ ! -e /usr/sbin/policy-rc.d ]]; then
  trap 'rm -f /usr/sbin/policy-rc.d' EXIT
  printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
  chmod +x /usr/sbin/policy-rc.d
fi
apt-get update -qq >&2
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
if [[ " ${missing[*]} " == *" prometheus "* ]] && command -v systemctl >/dev/null; then
  systemctl disable prometheus >&2
fi
