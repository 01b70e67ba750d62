# From the top of a checkout: docker build -f deploy/Dockerfile -t yarnscope .
FROM golang:1.26-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends npm
WORKDIR /source
COPY . .
RUN make install PREFIX=/installed

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /installed /usr/local
RUN useradd --system --uid 948 --create-home --home-dir /var/lib/yarnscope yarnscope
USER yarnscope
ENTRYPOINT ["yarnscope"]
