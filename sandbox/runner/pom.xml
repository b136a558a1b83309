<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>burnish</groupId>
    <artifactId>sandbox</artifactId>
    <version>1</version>
  </parent>
  <artifactId>runner</artifactId>

  <dependencies>
    <dependency>
      <groupId>burnish</groupId>
      <artifactId>boot</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>burnish</groupId>
      <artifactId>common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <version>${junit-platform.version}</version>
    </dependency>
  </dependencies>
</project>
