<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetblast</groupId>
    <artifactId>jetblast-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <!-- Maven builds the Java side. The script "build" adds the C side, so only it needs a compiler. -->
  <artifactId>jetblast-native</artifactId>
  <name>Jetblast C library</name>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>jetblast-native</finalName>
  </build>
</project>
