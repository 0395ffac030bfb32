<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetblast</groupId>
    <artifactId>jetblast-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <!-- Compares what the other modules export with the records in this folder. -->
  <artifactId>jetblast-compatibility</artifactId>
  <name>Jetblast compatibility records</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-native</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-netlib</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
