<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.zetaarchiver</groupId>
    <artifactId>zeta-archiver-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dist</artifactId>
  <packaging>pom</packaging>
  <description>The tarball</description>

  <!-- Every module is named here, and the command line last: a library that it shares with the
       agent then resolves through the agent's side and lands in lib/, not lib/cli/. -->
  <dependencies>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-rest</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-local</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-hdfs</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-seatunnel</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-cli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <!-- The assembly only adds to its folder, so a replaced library would stay. -->
            <id>remove-unpacked</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>zeta-archiver-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
              <overrideUid>0</overrideUid>
              <overrideGid>0</overrideGid>
              <overrideUserName>root</overrideUserName>
              <overrideGroupName>root</overrideGroupName>
              <descriptors>
                <descriptor>src/assembly/tarball.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
