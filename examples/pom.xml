<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetblast</groupId>
    <artifactId>jetblast-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <!-- Uses the library as its users do: the examples, the manual's snippets, other bindings. -->
  <artifactId>jetblast-examples</artifactId>
  <name>Jetblast examples</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
      <version>${jocl.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.lwjgl</groupId>
      <artifactId>lwjgl-opencl</artifactId>
      <version>${lwjgl.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.lwjgl</groupId>
      <artifactId>lwjgl</artifactId>
      <version>${lwjgl.version}</version>
      <classifier>natives-linux</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Its tests take longer than those of the modules that are built beside it. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
            <maven.repository>${settings.localRepository}</maven.repository>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
