"""A fresh one-module Maven project with JUnit 5, for code that belongs to no project yet."""

from pathlib import Path
from xml.sax.saxutils import escape

from burnish._build.describe import describe
from burnish._build.frameworks import JUPITER_VERSION
from burnish._build.jdks import OLDEST_COMPILER
from burnish._build.model import BuildModel
from burnish._core.folders import cache_folder
from burnish._core.progress import Progress, no_progress
from burnish._core.snapshot import Snapshot

_POM = """\
<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>{name}</artifactId>
  <version>0.1.0-SNAPSHOT</version>

  <properties>
    <maven.compiler.release>{release}</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>{junit}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
    </plugins>
  </build>
</project>
"""


def standalone_pom(name: str = "generated") -> str:
    """Names differ from one such pom to the next, but the build model does not."""
    return _POM.format(name=escape(name), release=OLDEST_COMPILER, junit=JUPITER_VERSION)


def standalone_root() -> Path:
    """Stands in for the project's folder."""
    return cache_folder() / "standalone"


async def standalone_model(progress: Progress = no_progress) -> BuildModel:
    """The model of `standalone_pom`, with `src/main/java` and `src/test/java`."""
    saved = Snapshot({}).with_texts({"pom.xml": standalone_pom()})
    return await describe(standalone_root(), saved, progress)
