FROM golang:1.26-trixie AS build
WORKDIR /src
ENV CGO_ENABLED=0 GOWORK=off
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags=-s -o /ramtrail .

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates chromium-headless-shell curl fonts-liberation fonts-noto-cjk nodejs tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 10001 ramtrail \
 && install -d -m 0700 -o ramtrail -g ramtrail /data
COPY --from=build /ramtrail /usr/local/bin/ramtrail
USER 10001:10001
ENV HOME=/home/ramtrail RAM_DATA=/data RAM_LISTEN=0.0.0.0:8080 RAM_METRICS_LISTEN=0.0.0.0:9090 RAM_LOG_FORMAT=json
# The driver is fetched now, so that a container starts with no download.
RUN ramtrail doctor --install
VOLUME /data
EXPOSE 8080 9090
HEALTHCHECK --interval=10s --timeout=5s --start-period=90s CMD ["curl", "-fsS", "http://127.0.0.1:9090/readyz"]
# tini reaps what a killed Chromium leaves.
ENTRYPOINT ["tini", "--", "ramtrail"]
CMD ["serve"]
