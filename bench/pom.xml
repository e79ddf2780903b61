<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.slurmcoroner</groupId>
    <artifactId>slurm-coroner</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>coroner-bench</artifactId>
  <description>The workload generator, the baselines, the measures and the crash run. Not in the distribution.</description>

  <dependencies>
    <dependency>
      <groupId>io.slurmcoroner</groupId>
      <artifactId>coroner-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-streams-test-utils</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>bench</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- The crash run starts OpenSearch with the class that the indexer's tests use. -->
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${project.basedir}/../cli/src/test/java</root>
              </compileSourceRoots>
              <includes>
                <include>io/slurmcoroner/bench/**/*.java</include>
                <include>**/SearchProcess.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>search-server</id>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.opensearch.distribution.integ-test-zip</groupId>
                  <artifactId>opensearch</artifactId>
                  <version>${opensearch.version}</version>
                  <type>zip</type>
                </artifactItem>
              </artifactItems>
              <stripVersion>true</stripVersion>
              <overWriteIfNewer>false</overWriteIfNewer>
              <overWriteReleases>true</overWriteReleases>
              <outputDirectory>${project.build.directory}/search-servers</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>io.slurmcoroner.bench.Bench</mainClass>
            </manifest>
            <manifestEntries>
              <!-- The very jars that bin/coroner runs. -->
              <Class-Path>../../cli/target/coroner.jar</Class-Path>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
