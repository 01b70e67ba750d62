#!/usr/bin/env bash
# dist.sh VERSION writes a tarball and a Debian package to dist, and the same without the engine to dist/agent.
set -euo pipefail

version=${1:?usage: dist.sh VERSION}
cd "$(dirname "$0")/.."
umask 022
command -v dpkg-deb >/dev/null || { echo "dist: dpkg-deb is needed" >&2; exit 1; }

# Debian's versions begin with a digit. Those of untagged commits sort by date, and before any release.
number=${version#v}
[[ $version == v[0-9]* ]] || number=0~$(TZ=UTC git log -1 --format=%cd --date=format-local:%Y%m%d%H%M 2>/dev/null || true).$version
number=${number//-/+}

rm -rf dist
mkdir -p dist/agent
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
readonly root=$work/root
scripts/install.sh "$version" "$root/usr"
install -D -m 644 -t "$root/lib/systemd/system" deploy/systemd/*.service
install -D -m 644 -t "$root/etc/yarnscope" deploy/agent.yaml deploy/serve.yaml
install -D -m 755 -t "$root/DEBIAN" deploy/debian/{postinst,prerm}
cp NOTICE "$root/usr/share/doc/yarnscope/copyright"

# pack NAME FOLDER packs what is now in the tree. Gzip is what every dpkg reads.
pack() {
  { cat "deploy/debian/$1.control"
    printf 'Version: %s\nInstalled-Size: %s\n' "$number" "$(du -sk "$root" | cut -f1)"
  } >"$root/DEBIAN/control"
  find "$root/etc" -type f -printf '/etc/%P\n' | sort >"$root/DEBIAN/conffiles"
  tar -czf "$2/$1_${number}_linux_amd64.tar.gz" --owner 0 --group 0 --sort name -C "$root/usr" $(ls "$root/usr") &
  dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$2" >/dev/null
  wait $!
}

pack yarnscope dist
rm -r "$root/usr/lib" "$root/usr/share/doc/yarnscope/engine-licences.csv" "$root/etc/yarnscope/serve.yaml" \
  "$root"/lib/systemd/system/yarnscope{,-consume}.service
pack yarnscope-agent dist/agent
du -h dist/*.* dist/agent/*
