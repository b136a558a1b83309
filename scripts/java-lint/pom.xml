<?xml version="1.0" encoding="UTF-8"?>
<!-- Brings the Java that runs outside the sandbox under the linters of the build in sandbox/. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>burnish</groupId>
    <artifactId>sandbox</artifactId>
    <version>1</version>
    <relativePath>../../sandbox</relativePath>
  </parent>
  <artifactId>java-lint</artifactId>

  <properties>
    <!-- For the scripts. The product compiles the extension for release 8. -->
    <maven.compiler.release>11</maven.compiler.release>
    <checkout>${project.basedir}/../..</checkout>
    <extension>server/burnish/_build/maven/extension</extension>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <!-- The oldest line that the extension supports. -->
      <version>3.8.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${checkout}/${extension}</root>
                <root>${checkout}/scripts/tooling</root>
              </compileSourceRoots>
              <includes>
                <include>*.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <baseDir>${checkout}</baseDir>
          <java>
            <includes>
              <include>${extension}/*.java</include>
              <include>scripts/tooling/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
