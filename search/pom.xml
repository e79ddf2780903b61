<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.slurmcoroner</groupId>
    <artifactId>slurm-coroner</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>coroner-search</artifactId>
  <description>Keeps the search index, and brings its dashboards.</description>

  <dependencies>
    <dependency>
      <groupId>io.slurmcoroner</groupId>
      <artifactId>coroner-connectors</artifactId>
    </dependency>
    <dependency>
      <groupId>io.slurmcoroner</groupId>
      <artifactId>coroner-engine</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.slurmcoroner</groupId>
      <artifactId>coroner-connectors</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../connectors/kibana</directory>
        <targetPath>io/slurmcoroner/search/kibana</targetPath>
      </resource>
    </resources>
  </build>
</project>
