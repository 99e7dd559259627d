<?xml version="1.0" encoding="UTF-8"?>
<!-- The parent of the modules beside it. The conformance suites build each one on its own, through
     tests/support/jvm.rs, so that one family's jars never reach another's class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>serde_dataoutput</groupId>
  <artifactId>conformance</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <hadoop.version>3.3.6</hadoop.version>
    <netty.version>4.1.96.Final</netty.version>
    <!-- Unpacked by fetch-systemds.sh. Its manifest adds the Hadoop and Netty jars it ships with. -->
    <systemds.jar>${project.basedir}/../target/systemds/SystemDS.jar</systemds.jar>
    <examples.java>${project.basedir}/../../../examples/java</examples.java>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <proc>none</proc>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
