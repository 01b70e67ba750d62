#!/usr/bin/env bash
# run.sh HADOOP_VERSION starts the lab's JVM, which plays each scenario folder named on its standard input.
set -euo pipefail

version=${1:?usage: run.sh HADOOP_VERSION}
here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/yarnscope
bin=
maven=("-Dhadoop=$version")
options=(-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true -Duser.timezone=UTC)
if [[ $version == 2.* ]]; then
  jdk=${LAB_JDK8:-$cache/jdk8}
  [[ -x $jdk/bin/javac ]] || micromamba create --yes --quiet --prefix "$jdk" --channel conda-forge openjdk=8 >&2
  bin=$jdk/bin/
else
  options+=(--add-opens java.base/java.lang=ALL-UNNAMED)
  maven+=(-Phadoop3)
fi

jars=$("$here/../../scripts/classpath.sh" "$here/pom.xml" "${maven[@]}")
classes=$cache/lab/$version-$(cat "$here"/*.java | sha256sum | cut -c1-12)
if [[ ! -d $classes ]]; then
  mkdir -p "$classes.$$"
  "${bin}javac" -nowarn -proc:none -cp "$jars" -d "$classes.$$" "$here"/*.java >&2
  mv -T "$classes.$$" "$classes" 2>/dev/null || rm -rf "$classes.$$" # another JVM got there first
fi
# Hadoop finds its configuration on the class path, so each scenario's is copied to the working folder.
exec "${bin}java" "${options[@]}" -cp ".:$classes:$jars" Lab
