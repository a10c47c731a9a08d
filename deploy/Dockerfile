# UNTESTED: this image has never been built. The package that it installs has been tested.
#
#   ./dev package
#   docker build -f deploy/Dockerfile -t tutti build/packages
#   docker run --init -p 127.0.0.1:8080:8080 -v tutti:/var/lib/tutti tutti
#
# There is no systemd here, so scripts run as the daemon's user and can read the store. The image
# speaks plain HTTP: publish its port only to loopback or to a proxy.

FROM debian:12-slim
COPY tutti_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y /tmp/tutti_*.deb libpq5 \
    && rm -rf /tmp/tutti_*.deb /var/lib/apt/lists/*

USER tutti
ENV TUTTI_DATA_DIR=/var/lib/tutti TUTTI_LISTEN=0.0.0.0:8080 TUTTI_ALLOW_PLAIN_HTTP=true
VOLUME /var/lib/tutti
EXPOSE 8080
HEALTHCHECK CMD ["curl", "--silent", "--fail", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["tutti"]
CMD ["serve"]
