<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.jetblast</groupId>
  <artifactId>jetblast-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Jetblast</name>
  <description>BLAS and the main routines of LAPACK for the JVM, on CUDA, OpenCL and the CPU.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>examples</module>
    <module>cli</module>
    <module>native</module>
    <module>netlib</module>
    <module>spark</module>
    <module>compatibility</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <archunit.version>1.4.2</archunit.version>
    <jackson.version>2.21.4</jackson.version>
    <jocl.version>2.0.6</jocl.version>
    <junit.version>5.14.5</junit.version>
    <lwjgl.version>3.4.3</lwjgl.version>
    <netlib.version>3.2.0</netlib.version>
    <picocli.version>4.7.7</picocli.version>
    <progressbar.version>0.10.2</progressbar.version>
    <spark.version>4.3.0</spark.version>
    <!-- Only the tests of core run long enough to repay the optimising compiler. -->
    <tests.jit.tier>1</tests.jit.tier>
    <!-- Even there it repays its time only in methods that are ten times as hot as it usually asks for.
         Counting their branches meanwhile would make threads fight over the counters. -->
    <tests.jit.options>-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=10000
      -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000 -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000
      -XX:+UnlockDiagnosticVMOptions -XX:-C1ProfileBranches -XX:-C1ProfileCheckcasts</tests.jit.options>
    <!-- Only Linux knows the last of these. -->
    <tests.heap.options>-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages</tests.heap.options>
    <tests.young.generation>128m</tests.young.generation>
    <!-- The seconds after which a module's tests count as hung. -->
    <surefire.timeout>3600</surefire.timeout>
    <!-- Set by the modules that have no Java API. -->
    <unpublished>false</unpublished>
    <maven.deploy.skip>${unpublished}</maven.deploy.skip>
    <maven.source.skip>${unpublished}</maven.source.skip>
    <maven.javadoc.skip>${unpublished}</maven.javadoc.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>..</directory>
        <includes>
          <include>LICENSE</include>
        </includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <!-- Bound to verify, so that the scripts, which stop at package, do not wait for them. -->
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.3.1</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <!-- The plugin would take the package that is exported only to cli for API. -->
          <excludePackageNames>dev.jetblast.internal.*</excludePackageNames>
          <doclint>all</doclint>
          <failOnWarnings>true</failOnWarnings>
          <quiet>true</quiet>
          <notimestamp>true</notimestamp>
          <detectOfflineLinks>false</detectOfflineLinks>
          <bottom>Apache-2.0</bottom>
          <additionalOptions>--no-fonts</additionalOptions>
          <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <compilerArgs>
              <arg>-Xlint:all,-incubating,-restricted,-processing,-classfile,-try</arg>
            </compilerArgs>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <runOrder>alphabetical</runOrder>
            <argLine>--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED ${tests.heap.options} -Xmn${tests.young.generation} -XX:TieredStopAtLevel=${tests.jit.tier} ${tests.jit.options}</argLine>
            <environmentVariables>
              <JETBLAST_HOME>${project.build.directory}/home</JETBLAST_HOME>
            </environmentVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <java>
              <googleJavaFormat>
                <version>1.35.0</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>publish</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <executions>
              <execution>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- The formatter check, Error Prone and NullAway: on in ./check, off in a user's build. -->
    <profile>
      <id>checks</id>
      <modules>
        <module>lint</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Werror</arg>
              </compilerArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
