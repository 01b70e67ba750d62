#!/usr/bin/env bash
# tool.sh NAME prints the path of a program that tests need: the one on PATH, or else Debian's,
# unpacked into the user's cache. Nothing is installed, so no service starts.
set -euo pipefail

name=${1:?usage: tool.sh NAME}
folder=${XDG_CACHE_HOME:-$HOME/.cache}/yarnscope/tools

fail() {
  echo "tool: $*" >&2
  exit 1
}

command -v "$name" && exit
if [[ ! -x $folder/$name ]]; then
  case $name in
    prometheus-alertmanager) packages=(prometheus-alertmanager) ;;
    promtool) packages=(promtool prometheus) ;; # it has had its own package since Debian 13
    *) fail "$name is not on PATH, and this script knows no package for it" ;;
  esac
  command -v apt-get >/dev/null && command -v dpkg >/dev/null || fail "$name is not on PATH, and there is no apt-get to fetch it"
  mkdir -p "$folder"
  work=$(mktemp -d "$folder/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  download() {
    for package in "${packages[@]}"; do
      apt-get -qq "$@" download "$package" 2>>errors && return
    done
    return 1
  }
  # A machine with no package lists, or old ones, gets private ones, which needs no root.
  private=(-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  download >&2 || { mkdir -p lists/partial cache && apt-get -qq "${private[@]}" update 2>>errors && download "${private[@]}"; } >&2 ||
    fail "could not download ${packages[*]}: $(cat errors)"
  dpkg -x ./*.deb root
  program=root/usr/bin/$name
  if [[ $name == prometheus-alertmanager ]]; then
    # Debian's build reads its templates from a fixed folder, and has no flag for it. The copy gets a relative
    # path of the same length, and a wrapper that runs it from there; so give it absolute paths.
    LC_ALL=C sed -i 's|/usr/share/prometheus/alertmanager|usr//share/prometheus/alertmanager|g' "$program"
    [[ -d $folder/$name.root ]] || mv -T root "$folder/$name.root"
    program=wrapper
    printf '#!/bin/sh\ncd "$0.root" && exec usr/bin/%s "$@"\n' "$name" >"$program"
    chmod +x "$program"
  fi
  mv "$program" "$folder/$name"
fi
echo "$folder/$name"
