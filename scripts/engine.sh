#!/usr/bin/env bash
# Prints the path of ClickHouse's libchdb, fetching it into the user's cache first if needed.
# Keep the version in step with libraryVersion in internal/engine/library.go.
set -euo pipefail

readonly package=@chdb/lib-linux-x64-gnu
readonly version=26.7.3-stable.1
readonly sha256=36ad4e999882821ef13cf2d0f52c93f48e6ee1b4498b35a201c23ce4b8d15bf5
readonly folder=${XDG_CACHE_HOME:-$HOME/.cache}/yarnscope/libchdb-$version

fail() {
  echo "engine: $*" >&2
  exit 1
}

if [[ -n ${YARNSCOPE_LIBCHDB:-} ]]; then
  realpath -e "$YARNSCOPE_LIBCHDB"
  exit
fi

if [[ ! -f $folder/libchdb.so ]]; then
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    fail "only the Linux x86-64 library is pinned; set YARNSCOPE_LIBCHDB to a libchdb $version for $(uname -sm)"
  command -v npm >/dev/null ||
    fail "npm is needed to fetch $package; install it, or set YARNSCOPE_LIBCHDB to a copy of libchdb.so"
  echo "engine: fetching $package@$version into $folder" >&2
  mkdir -p "$folder"
  work=$(mktemp -d "$folder/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  (cd "$work" && npm pack --loglevel=error "$package@$version" >/dev/null)
  tar -xzf "$work"/*.tgz -C "$work" package/libchdb.so
  sha256sum --check --status <<<"$sha256  $work/package/libchdb.so" ||
    fail "$package@$version does not have the pinned checksum"
  mv "$work/package/libchdb.so" "$folder/libchdb.so"
fi
echo "$folder/libchdb.so"
