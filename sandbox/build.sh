#!/bin/sh
# Builds the worker and the runner into /opt/burnish/out. Runs inside the sandbox.
set -eu
cd /opt/burnish
work=$(mktemp -d)

# compile NAME RELEASE CLASSPATH MODULE...
compile() {
  name=$1 release=$2 classpath=$3
  shift 3
  for module; do find "src/$module/burnish" -name '*.java'; done > "$work/$name.txt"
  javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -proc:none -g \
    -Xlint:all,-options,-path,-classfile -Werror --release "$release" \
    -cp "$classpath" -d "$work/$name" "@$work/$name.txt"
}

compile boot 8 "$work" boot
compile runner 8 "$work/boot:lib/runner/*:lib/runner_api/*" common runner
compile worker 17 'lib/worker/*' common worker
cp src/worker/default-rules.xml "$work/worker/burnish/"
printf 'Premain-Class: burnish.boot.Agent\nCan-Redefine-Classes: true\n' > "$work/boot.mf"
for name in boot runner worker; do
  touch "$work/$name.mf"
  jar -J-XX:TieredStopAtLevel=1 --create --file "out/$name.jar" --manifest "$work/$name.mf" \
    -C "$work/$name" .
done

# Annotation processors such as Lombok reach into the compiler.
for package in api code comp file jvm main model parser processing tree util; do
  echo "--add-opens=jdk.compiler/com.sun.tools.javac.$package=ALL-UNNAMED"
done > "$work/opens.args"
echo "-cp $PWD/out/worker.jar$(printf ':%s' "$PWD"/lib/worker/*.jar)" > "$work/classpath.args"

# A rehearsal leaves a class-data archive, which shortens every later start. It is optional.
# The libraries' lambdas stay out of it, since JDK 17 crashes on one of them.
set -- -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "@$work/classpath.args"
if java "$@" "-XX:DumpLoadedClassList=$work/loaded" burnish.worker.Rehearsal > /dev/null 2>&1 &&
  grep -Ev '^@lambda-proxy (net|org|burnish|com/google|com/github)/' "$work/loaded" > "$work/kept" &&
  java "$@" -Xshare:dump "-XX:SharedClassListFile=$work/kept" \
    -XX:SharedArchiveFile=out/worker.jsa > /dev/null 2>&1; then
  echo "-XX:SharedArchiveFile=$PWD/out/worker.jsa" > out/worker.args
fi
cat "$work/opens.args" "$work/classpath.args" >> out/worker.args
echo burnish.worker.Worker >> out/worker.args
chmod -R a+rX out
rm -rf "$work"
