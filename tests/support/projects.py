"""Small Maven projects, from text."""

from pathlib import Path

from burnish._core.snapshot import Snapshot

EXAMPLE = Path(__file__).parents[2] / "examples" / "shop"

JUPITER = "org.junit.jupiter:junit-jupiter:5.14.5:test"
JUNIT4 = "junit:junit:4.13.2:test"
MOCKITO = "org.mockito:mockito-core:5.24.0:test"

# Settings with which `fix` asks the model, also for what it could do alone.
ASK_THE_MODEL = "[loops]\nmechanical = false\n"

_LAZY_JIT = (
    "-XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=2000 "
    "-XX:Tier3MinInvocationThreshold=1000 -XX:Tier3CompileThreshold=15000"
)

_POM = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>test</groupId>
  <artifactId>project</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>{release}</maven.compiler.release>
    <project.build.sourceEncoding>{encoding}</project.build.sourceEncoding>
  </properties>
  <dependencies>
{dependencies}
  </dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version>
        <configuration>{compiler}</configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
        <configuration>{surefire}</configuration>
      </plugin>
      {plugins}
    </plugins>
  </build>
</project>
"""


def pom(
    dependencies=(JUPITER,), *, release=17, encoding="UTF-8", compiler="", surefire="", plugins=""
):
    """A dependency is `group:artifact:version`, with `:scope` if it has one. The rest is XML."""
    tags = ("groupId", "artifactId", "version", "scope")
    entries = [
        "".join(f"<{tag}>{part}</{tag}>" for tag, part in zip(tags, one.split(":"), strict=False))
        for one in dependencies
    ]
    return _POM.format(
        dependencies="\n".join(f"    <dependency>{entry}</dependency>" for entry in entries),
        release=release,
        encoding=encoding,
        compiler=compiler,
        surefire=surefire,
        plugins=plugins,
    )


def quick_pom(*dependencies, **parts):
    """Its tests' JVMs start a third sooner: in runs this short, little repays being compiled."""
    return pom(*dependencies, surefire=f"<argLine>{_LAZY_JIT}</argLine>", **parts)


def write_project(root, files):
    """`files` maps paths to text or bytes."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def read_project(root):
    """Paths and bytes, without what a build or git put there."""
    files = {path.relative_to(root): path for path in sorted(root.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in files.items()
        if {"target", ".git"}.isdisjoint(name.parts)
    }


def snapshot_of(root):
    return Snapshot({}).with_files(read_project(root))


def edited(snapshot, path, old, new):
    """The snapshot with the first `old` in a file replaced."""
    text = snapshot.source(path).text
    assert old in text
    return snapshot.with_texts({path: text.replace(old, new, 1)})
