<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetblast</groupId>
    <artifactId>jetblast-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <!-- Runs Error Prone and NullAway on the sources of all modules. It needs none of them to be built,
       so it runs beside the compile of core, which keeps only one processor busy. -->
  <artifactId>jetblast-lint</artifactId>
  <name>Jetblast lint</name>
  <packaging>pom</packaging>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <unpublished>true</unpublished>
    <!-- These checks take a tenth of the time, and concern only annotations and libraries that no module uses. -->
    <errorprone.annotations>-Xep:CompileTimeConstant:OFF -Xep:DoNotMock:OFF -Xep:ForOverride:OFF -Xep:FormatStringAnnotation:OFF -Xep:GuardedBy:OFF -Xep:Immutable:OFF -Xep:InlineMeInliner:OFF -Xep:MustBeClosedChecker:OFF -Xep:RestrictedApi:OFF</errorprone.annotations>
    <errorprone.libraries>-Xep:ASTHelpersSuggestions:OFF -Xep:ChainedAssertionLosesContext:OFF -Xep:CheckNotNullMultipleTimes:OFF -Xep:DirectInvocationOnMock:OFF -Xep:FloggerArgumentToString:OFF -Xep:FutureTransformAsync:OFF -Xep:JodaDateTimeConstants:OFF -Xep:JodaPlusMinusLong:OFF -Xep:JodaToSelf:OFF -Xep:JodaWithDurationAddedLong:OFF -Xep:LenientFormatStringValidation:OFF -Xep:PrivateSecurityContractProtoAccess:OFF -Xep:TruthIncompatibleType:OFF</errorprone.libraries>
    <errorprone.flags>-Xplugin:ErrorProne ${errorprone.annotations} ${errorprone.libraries} -XepDisableWarningsInGeneratedCode -XepOpt:NullAway:AnnotatedPackages=dev.jetblast</errorprone.flags>
  </properties>

  <!-- What any module imports. -->
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ludovic.netlib</groupId>
      <artifactId>blas</artifactId>
      <version>${netlib.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ludovic.netlib</groupId>
      <artifactId>lapack</artifactId>
      <version>${netlib.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>${picocli.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>${progressbar.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
      <version>${jocl.version}</version>
    </dependency>
    <dependency>
      <groupId>org.lwjgl</groupId>
      <artifactId>lwjgl-opencl</artifactId>
      <version>${lwjgl.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-modules=jdk.incubator.vector</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.48.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.13.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <!-- The roots lie below the files module-info.java, which cannot be compiled together. -->
        <executions>
          <execution>
            <id>sources</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../core/src/main/java/dev</root>
                <root>${project.basedir}/../cli/src/main/java/dev</root>
                <root>${project.basedir}/../native/src/main/java/dev</root>
                <root>${project.basedir}/../netlib/src/main/java/dev</root>
                <root>${project.basedir}/../spark/src/main/java/dev</root>
                <root>${project.basedir}/../examples/src/main/java/dev</root>
              </compileSourceRoots>
              <compilerArgs combine.children="append">
                <arg>${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:JSpecifyMode=true</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>tests</id>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../core/src/test/java/dev</root>
                <root>${project.basedir}/../cli/src/test/java/dev</root>
                <root>${project.basedir}/../netlib/src/test/java/dev</root>
                <root>${project.basedir}/../spark/src/test/java/dev</root>
                <root>${project.basedir}/../examples/src/test/java/dev</root>
                <root>${project.basedir}/../compatibility/src/test/java/dev</root>
              </compileSourceRoots>
              <compilerArgs combine.children="append">
                <arg>${errorprone.flags} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
