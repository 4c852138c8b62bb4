#!/usr/bin/env bash
# Prints a folder that holds the programs that the end-to-end tests run. It takes the first of:
#   1. the folder in $EVENKEEL_K8S_BIN;
#   2. PATH, if every program is on it;
#   3. conda-forge, through micromamba, mamba or conda;
#   4. the makers' releases, checked against the sums below.
# The last two are kept in ~/.cache/evenkeel.
set -euo pipefail

kubernetes=1.34.3
programs=(etcd etcdctl kube-apiserver kube-controller-manager kube-scheduler kubectl helm kustomize)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/evenkeel

holds_all() {
  local program
  for program in "${programs[@]}"; do [[ -x $1/$program ]] || return 1; done
}

link_from_path() {
  local program path
  for program in "${programs[@]}"; do type -P "$program" >/dev/null || return 1; done
  mkdir -p "$1"
  for program in "${programs[@]}"; do
    path=$(realpath "$(type -P "$program")")
    [[ $path -ef $1/$program ]] || ln -sf "$path" "$1/$program"
  done
}

install_from_conda() {
  local tool
  tool=$(type -P micromamba || type -P mamba || type -P conda) || return 1
  echo "Installing Kubernetes $kubernetes into $1" >&2
  rm -rf "$1"
  "$tool" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
    "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" etcd kubernetes-helm kustomize >&2
}

# unpack URL sha256|sha512 SUM FOLDER MEMBER...: puts the archive's members, without their paths, into FOLDER.
unpack() {
  local archive=$4/download.tar.gz
  curl --fail --location --silent --show-error --retry 3 --output "$archive" "$1"
  echo "$3  $archive" | "$2sum" --check --quiet >&2
  tar -xzf "$archive" -C "$4" --no-same-owner --transform 's|.*/||' "${@:5}"
  rm "$archive"
}

# Kubernetes' sums are from its CHANGELOG-1.34.md; those of etcd and Helm are the ones that Kubespray pins.
download_releases() {
  local arch server_sum etcd_sum helm_sum etcd=v3.5.21 helm=v3.18.4
  case $(uname -sm) in
    "Linux x86_64")
      arch=amd64
      server_sum=6dacc62cf3def4873c680bd308fa88eb0ee857e4ca4e19723921172f7e6d4f7f774ea7742d59fa051807856896affb4fe86e55fc2612e2c3f729e5e10cde3200
      etcd_sum=adddda4b06718e68671ffabff2f8cee48488ba61ad82900e639d108f2148501c
      helm_sum=f8180838c23d7c7d797b208861fecb591d9ce1690d8704ed1e4cb8e2add966c1
      ;;
    "Linux aarch64")
      arch=arm64
      server_sum=788e89509219b22e08ec436bc4ba39ccf47237b78253bdb26b1d2287c22d2edabacb8f2102d657fd259e3c7d2d2b671ba33ca60383beabd480873bcc30773d7b
      etcd_sum=95bf6918623a097c0385b96f139d90248614485e781ec9bee4768dbb6c79c53f
      helm_sum=c0a45e67eef0c7416a8a8c9e9d5d2d30d70e4f4d3f7bea5de28241fffa8f3b89
      ;;
    *)
      echo "Kubernetes publishes no control plane for $(uname -sm). Name a folder in EVENKEEL_K8S_BIN." >&2
      exit 1
      ;;
  esac
  command -v curl >/dev/null || "$(dirname "$0")/install-packages.sh" download
  echo "Downloading Kubernetes $kubernetes into $1" >&2
  mkdir -p "$1"
  unpack "https://dl.k8s.io/v$kubernetes/kubernetes-server-linux-$arch.tar.gz" sha512 "$server_sum" "$1" \
    kubernetes/server/bin/{kube-apiserver,kube-controller-manager,kube-scheduler,kubectl}
  unpack "https://github.com/etcd-io/etcd/releases/download/$etcd/etcd-$etcd-linux-$arch.tar.gz" sha256 "$etcd_sum" \
    "$1" "etcd-$etcd-linux-$arch"/{etcd,etcdctl}
  unpack "https://get.helm.sh/helm-$helm-linux-$arch.tar.gz" sha256 "$helm_sum" "$1" "linux-$arch/helm"
  # kubectl has `kustomize build` inside it, and the tests need no other command of kustomize.
  # shellcheck disable=SC2016 # The new script expands these.
  printf '%s\n' '#!/bin/sh' '[ "$1" = build ] || { echo "only kustomize build is available" >&2; exit 2; }' 'shift' \
    'exec "$(dirname "$0")/kubectl" kustomize "$@"' >"$1/kustomize"
  chmod +x "$1/kustomize"
}

if [[ -n ${EVENKEEL_K8S_BIN:-} ]]; then
  holds_all "$EVENKEEL_K8S_BIN" || { echo "EVENKEEL_K8S_BIN must name a folder with: ${programs[*]}" >&2; exit 1; }
  realpath "$EVENKEEL_K8S_BIN"
  exit
fi

# Test programs start side by side, and only one may install.
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9

conda=$cache/conda-$kubernetes
releases=$cache/releases-$kubernetes
if link_from_path "$cache/path"; then
  echo "$cache/path"
elif holds_all "$releases"; then
  echo "$releases"
elif holds_all "$conda/bin" || install_from_conda "$conda"; then
  echo "$conda/bin"
else
  download_releases "$releases"
  echo "$releases"
fi
