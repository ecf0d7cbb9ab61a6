<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.zetaarchiver</groupId>
    <artifactId>zeta-archiver-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>archiver-s3</artifactId>
  <description>The S3 backend</description>

  <dependencies>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-api</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>s3</artifactId>
      <version>${awssdk.version}</version>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Web identity and the roles of a profile load this by name. -->
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>sts</artifactId>
      <version>${awssdk.version}</version>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>apache5-client</artifactId>
      <version>${awssdk.version}</version>
    </dependency>
  </dependencies>
</project>
