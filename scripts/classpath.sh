#!/usr/bin/env bash
# classpath.sh POM [MAVEN_OPTION...] prints the class path of a POM's dependencies, fetching them if needed.
set -euo pipefail

pom=$1
shift
folder=${XDG_CACHE_HOME:-$HOME/.cache}/yarnscope/classpaths
saved=$folder/$({ cat "$pom"; echo "$@"; } | sha256sum | cut -c1-16)

all_present() {
  local jar
  [[ -s $saved ]] || return 1
  while IFS= read -r -d : jar; do [[ -f $jar ]] || return 1; done <<<"$(<"$saved"):"
}

if ! all_present; then
  echo "fetching the jars in $pom" >&2
  mkdir -p "$folder"
  mvn --batch-mode --quiet --file "$pom" "$@" org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath \
    -Dmdep.outputFile="$saved.$$" >&2
  mv "$saved.$$" "$saved"
fi
cat "$saved"
