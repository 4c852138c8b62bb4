#!/usr/bin/env bash
# Usage: hack/fuzz.sh SECONDS [REGEX]
# Builds the libFuzzer targets (*_fuzz.cc) whose path matches REGEX, and runs each for SECONDS under AddressSanitizer and
# UndefinedBehaviorSanitizer. Needs clang and its runtime (libclang-rt-dev). Corpora and findings stay in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || { echo "usage: $0 SECONDS [REGEX]" >&2; exit 2; }
mapfile -t sources < <(find internal -name '*_fuzz.cc' | grep -E "${2:-.}" | sort)
((${#sources[@]})) || { echo "$0: no fuzz target matches '$2'" >&2; exit 2; }
mapfile -t targets < <(basename -s .cc "${sources[@]}")

cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_COMPILER=clang \
  -DBUILD_TESTING=OFF -DEVENKEEL_FUZZ=ON -DEVENKEEL_SANITIZERS=address,undefined
cmake --build build/fuzz --parallel "$(nproc)" --target "${targets[@]}"

failed=0
for i in "${!sources[@]}"; do
  work=build/fuzz/${targets[i]}.work
  mkdir -p "$work/corpus"
  seeds=(config/samples)
  [[ -d ${sources[i]%/*}/testdata ]] && seeds+=("${sources[i]%/*}/testdata")
  if "build/fuzz/${sources[i]%.cc}" -max_total_time="$1" -max_len=16000 -timeout=25 -artifact_prefix="$work/" \
    "$work/corpus" "${seeds[@]}" >"$work/log" 2>&1; then
    echo "${targets[i]}: $(tail -n 1 "$work/log")"
  else
    tail -n 60 "$work/log"
    echo "${targets[i]}: FAILED; the input is in $work"
    failed=1
  fi
done
exit "$failed"
