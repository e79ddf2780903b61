FROM eclipse-temurin:17.0.17_10-jdk-jammy AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 ./mvnw -B -q -Dquick -Dmaven.test.skip -pl cli -am package

# Not Alpine: RocksDB and the compression libraries are built for glibc.
FROM eclipse-temurin:17.0.17_10-jre-jammy
RUN useradd --system --uid 10001 --home-dir /var/lib/coroner coroner \
    && install -d -m 0700 -o coroner -g coroner /var/lib/coroner
COPY --from=build /src/cli/target/lib /opt/coroner/lib
COPY --from=build /src/cli/target/coroner.jar /opt/coroner/coroner.jar
COPY bin/coroner /opt/coroner/bin/coroner
COPY samples /opt/coroner/samples
ENV PATH=/opt/coroner/bin:$PATH \
    CORONER_DATA_DIR=/var/lib/coroner
USER 10001
WORKDIR /var/lib/coroner
ENTRYPOINT ["coroner"]
CMD ["run"]
