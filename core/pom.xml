<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetblast</groupId>
    <artifactId>jetblast-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>jetblast-core</artifactId>
  <name>Jetblast core</name>

  <properties>
    <tests.jit.tier>4</tests.jit.tier>
    <!-- Each collection visits thousands of generated classes, so there should be few. -->
    <tests.young.generation>400m</tests.young.generation>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Runs the conformance suite from the bundle, where there is no Maven. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>jetblast-core</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <!-- The self-test reports the version. -->
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- PoCL compiles faster if it neither unrolls nor vectorises. Set both: the vectoriser of LLVM 15 miscompiles some of the rolled loops. -->
          <environmentVariables>
            <POCL_EXTRA_BUILD_FLAGS>-DROLLED_LOOPS</POCL_EXTRA_BUILD_FLAGS>
            <POCL_WORK_GROUP_METHOD>loops</POCL_WORK_GROUP_METHOD>
          </environmentVariables>
          <systemPropertyVariables>
            <!-- PoCL would inline each kernel into two launchers, and so optimise and emit it three times.
                 The other options turn off the costliest of LLVM's optimisations. -->
            <jetblast.llvm>-force-attribute=run:noinline
              -disable-lsr -disable-x86-domain-reassignment -enable-misched=false -instcombine-max-iterations=1
              -unroll-threshold=0 -unroll-threshold-aggressive=0 -unroll-runtime=false -unroll-allow-partial=false -unroll-allow-peeling=false</jetblast.llvm>
            <!-- Two threads for each core, since PoCL compiles one kernel at a time and the others then wait. -->
            <junit.jupiter.execution.parallel.config.dynamic.factor>2</junit.jupiter.execution.parallel.config.dynamic.factor>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- InstallTest builds and checks the same Javadoc. -->
    <profile>
      <id>checks</id>
      <properties>
        <maven.javadoc.skip>true</maven.javadoc.skip>
      </properties>
    </profile>
    <profile>
      <id>bundle</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/test-lib</outputDirectory>
                  <stripVersion>true</stripVersion>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
