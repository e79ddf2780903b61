<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.slurmcoroner</groupId>
    <artifactId>slurm-coroner</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>coroner-schemas</artifactId>
  <description>The public records and their codecs: the one jar that a subscriber needs.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.avro</groupId>
        <artifactId>avro-maven-plugin</artifactId>
        <version>${avro.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>idl</goal>
            </goals>
            <configuration>
              <stringType>String</stringType>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Avro writes one constructor, for today's fields. Programs built on a release need theirs to stay,
           and need the lists that they know nothing of to start out empty. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>process-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="classes" value="${project.build.directory}/generated-sources/avro/io/slurmcoroner/schemas"/>
                <loadfile property="incident" srcFile="src/main/released/Incident.txt"/>
                <loadfile property="kill" srcFile="src/main/released/KillRecord.txt"/>
                <replace file="${classes}/Incident.java" token="public Incident() {}" value="public Incident() { }${incident}"/>
                <replace file="${classes}/KillRecord.java" token="public KillRecord() {}" value="public KillRecord() { }${kill}"/>
                <replaceregexp match="^(  private java.util.List&lt;.*&gt; \w+);" replace="\1 = new java.util.ArrayList&lt;&gt;();" flags="gm">
                  <fileset dir="${classes}" includes="Incident.java KillRecord.java"/>
                </replaceregexp>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
