<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.zetaarchiver</groupId>
    <artifactId>zeta-archiver-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>it</artifactId>
  <description>Real-process tests, the test connector and benchmarks</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
  </dependencies>
</project>
