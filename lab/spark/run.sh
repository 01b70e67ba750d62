#!/usr/bin/env bash
# run.sh OUT_DIR [spark.key=value...] starves a Spark job on a MiniYARNCluster and saves the RM's and the AM's logs.
# Two nodes of 6 GiB have room for the AM (2 GiB) and three of the four executors (3 GiB each).
set -euo pipefail

usage='usage: run.sh OUT_DIR [spark.key=value...]'
out=${1:?$usage}
shift
for setting in "$@"; do
  [[ $setting == spark.*=* ]] || { echo "$usage" >&2; exit 2; }
done
[[ ! -e $out/userlogs ]] || { echo "$out already holds a run" >&2; exit 2; }
mkdir -p "$out"
out=$(cd "$out" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
jars=$("$here/../../scripts/classpath.sh" "$here/pom.xml")

work=$(cd "$(mktemp -d)" && pwd -P)
cluster=
finish() {
  if [[ -n $cluster ]]; then
    kill "$cluster" 2>/dev/null || true
    wait "$cluster" || true
  fi
  rm -rf "$work"
}
trap finish EXIT
cd "$work"
mkdir classes client cluster jars tmp

JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
export JAVA_HOME TZ=UTC HADOOP_USER_NAME=ana HADOOP_CONF_DIR=$work/client SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true -Duser.timezone=UTC "-Duser.name=$HADOOP_USER_NAME")

javac -nowarn -proc:none -cp "$jars" -d classes "$here"/*.java
"$JAVA_HOME/bin/jar" --create --file job.jar -C classes Job.class
IFS=: read -r -a list <<<"$jars"
for jar in "${list[@]}"; do
  [[ $jar == */hadoop-client-minicluster-* ]] || ln -s "$jar" jars/
done

cat >cluster/yarn-site.xml <<'XML'
<?xml version="1.0"?>
<configuration>
  <property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>1024</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>6144</value></property>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>6144</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>8</value></property>
</configuration>
XML

# The daemons share a JVM, so the RM's lines are told apart by package. Log4j 2's DEFAULT is Log4j 1's ISO8601.
cat >cluster/log4j2.properties <<'PROPERTIES'
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.file.type = File
appender.file.name = file
appender.file.fileName = rm.log
appender.file.layout.type = PatternLayout
appender.file.layout.pattern = %d{DEFAULT} %p %c: %m%n
rootLogger.level = error
rootLogger.appenderRef.console.ref = console
logger.rm.name = org.apache.hadoop.yarn.server.resourcemanager
logger.rm.level = info
logger.rm.additivity = false
logger.rm.appenderRef.file.ref = file
PROPERTIES

settings=(
  spark.executor.instances=4
  spark.executor.memory=2g
  spark.driver.memory=1g
  spark.ui.enabled=false
  spark.driver.bindAddress=127.0.0.1
  spark.yarn.maxAppAttempts=1
  spark.yarn.submit.waitAppCompletion=false
  "spark.yarn.jars=local:$work/jars/*"
  "spark.yarn.stagingDir=file://$work/staging"
  "spark.driver.defaultJavaOptions=${options[*]}"
  "spark.executor.defaultJavaOptions=${options[*]}"
)
for name in HADOOP_USER_NAME SPARK_LOCAL_IP SPARK_LOCAL_HOSTNAME; do
  settings+=("spark.yarn.appMasterEnv.$name=${!name}" "spark.executorEnv.$name=${!name}")
done
java=("$JAVA_HOME/bin/java" -Xmx512m "${options[@]}" "-Djava.io.tmpdir=$work/tmp" --add-opens java.base/java.lang=ALL-UNNAMED)
submit=("${java[@]}" -Dlog4j.configurationFile=cluster/log4j2.properties -cp "client:jars/*"
  org.apache.spark.deploy.SparkSubmit --master yarn --deploy-mode cluster --class Job)
for setting in "${settings[@]}" "$@"; do submit+=(--conf "$setting"); done

# The web pages' libraries are chatty through java.util.logging, which an empty configuration silences.
"${java[@]}" -Djava.util.logging.config.file=/dev/null -cp "cluster:classes:$jars" MiniCluster "${submit[@]}" "local:$work/job.jar" &
cluster=$!
status=0
wait "$cluster" || status=$?
cluster=

# Takes out what describes this machine: its class path, kernel, folders and name.
trim() {
  sed -e '/^STARTUP_MSG:   classpath = /d' -e '/^ *CLASSPATH -> /d' -e '/ SparkContext: OS info /d' \
    -e 's|^\(STARTUP_MSG:   host = \).*|\1localhost/127.0.0.1|' \
    -e 's|^\(SHUTDOWN_MSG: .* at \).*|\1localhost/127.0.0.1|' \
    -e "s|$work|/lab|g" "$1"
}
trim rm.log >"$out/rm.log"
cp cluster/yarn-site.xml "$out/"
find . -path '*/container_*_000001/stderr' | while IFS= read -r log; do
  folder=$out/userlogs/application_${log#*/application_}
  mkdir -p "$(dirname "$folder")"
  trim "$log" >"$folder"
done
exit "$status"
