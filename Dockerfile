# Standard Caddy with the gateway. Mount a Caddyfile at /etc/caddy/Caddyfile and
# a volume at /data. docs/production.md has the rest.

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN --mount=type=cache,target=/root/.cache/go-build \
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -tags nobadger,nomysql,nopgx -o /out/resumegate ./cmd/resumegate
# A new volume takes its owner from the image's folder.
RUN mkdir -p /empty/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/resumegate /usr/bin/resumegate
COPY --from=build --chown=nonroot:nonroot /empty/data /data
# Certificates, the store and its secret are all below /data/caddy.
ENV XDG_DATA_HOME=/data XDG_CONFIG_HOME=/data/config
VOLUME /data
WORKDIR /etc/caddy
EXPOSE 80 443 443/udp
ENTRYPOINT ["resumegate"]
CMD ["run"]
