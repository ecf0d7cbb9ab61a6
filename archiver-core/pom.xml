<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.zetaarchiver</groupId>
    <artifactId>zeta-archiver-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>archiver-core</artifactId>
  <description>Recording rules, redaction, format, index, retention, spool and settings</description>

  <dependencies>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-api</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.zetaarchiver</groupId>
      <artifactId>archiver-local</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
