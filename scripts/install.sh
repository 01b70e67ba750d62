#!/usr/bin/env bash
# install.sh VERSION PREFIX builds yarnscope and puts it under PREFIX, with its engine, manual and licences.
set -euo pipefail

version=${1:?usage: install.sh VERSION PREFIX}
prefix=$(realpath -m "${2:?usage: install.sh VERSION PREFIX}")
cd "$(dirname "$0")/.."
umask 022
export CGO_ENABLED=0

readonly docs=$prefix/share/doc/yarnscope
if ! mkdir -p "$prefix/bin" "$prefix/lib/yarnscope" "$docs" "$prefix/share/yarnscope" || [[ ! -w $prefix/bin ]]; then
  echo "install: cannot write to $prefix; try PREFIX=\$HOME/.local" >&2
  exit 1
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go_licences() {
  { echo "Go $(go env GOVERSION) $(go env GOROOT)"
    go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/yarnscope | sort -u
  } | while read -r name release folder; do
    mapfile -t files < <(find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort)
    # Some distributions move Go's own licence. Each golang.org/x module has the same text.
    ((${#files[@]})) || [[ $name == Go ]] || { echo "install: $name has no licence file" >&2; exit 1; }
    printf '======== %s %s\n\n' "$name" "$release"
    cat "${files[@]}" /dev/null
    echo
  done
}

library=$(scripts/engine.sh)
go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$work/yarnscope" ./cmd/yarnscope
install -m 755 "$work/yarnscope" "$prefix/bin/"
install -m 644 "$library" "$prefix/lib/yarnscope/libchdb.so"

install -m 644 README.md LICENSE NOTICE "$docs/"
go_licences >"$docs/go-licences.txt"
# The engine knows what it is made of. Any input will do to start it.
"$prefix/bin/yarnscope" sql --format csv 'SELECT library_name, license_type, license_text FROM system.licenses ORDER BY ALL' \
  lab/recordings/story-max-cpu-1/yarn-site.xml >"$docs/engine-licences.csv"
tar -c --exclude '*.go' docs | tar -x --no-same-owner --no-same-permissions -C "$docs"
tar -c --exclude '*.go' --exclude debian deploy | tar -x --no-same-owner --no-same-permissions -C "$prefix/share/yarnscope"
