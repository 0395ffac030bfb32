<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetblast</groupId>
    <artifactId>jetblast-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>jetblast-spark</artifactId>
  <name>Jetblast for Spark</name>
  <description>Products of MLlib's matrices on the devices of Spark's executors.</description>

  <dependencies>
    <dependency>
      <groupId>dev.jetblast</groupId>
      <artifactId>jetblast-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- First, or Maven would take an older Scala library from a dependency of MLlib. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>jetblast-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>@src/test/jvm.options -Xmx2g -XX:+UseSerialGC -XX:TieredStopAtLevel=${tests.jit.tier} -XX:NativeMemoryTracking=summary</argLine>
          <environmentVariables>
            <JETBLAST_HOME>${project.build.directory}/home</JETBLAST_HOME>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
