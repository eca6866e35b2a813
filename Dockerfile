# Hosts the workbench as static files, with the Linux console program under /downloads/.
# Untested: no container engine was at hand when this was written.
#
#   docker build -t opsmith-workbench .
#   docker run --rm -p 8080:8080 opsmith-workbench

FROM rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package opsmith-cli \
    && mkdir -p /site/downloads \
    && cp target/release/opsmith "/site/downloads/opsmith-linux-$(uname -m)" \
    && tar -xf crates/cli/assets/workbench.tar -C /site \
    && find /site -name '*.gz' -exec gunzip -k {} +

FROM nginxinc/nginx-unprivileged:stable-alpine
COPY --from=build /site /usr/share/nginx/html
COPY <<'CONFIG' /etc/nginx/conf.d/default.conf
server {
    listen 8080;
    root /usr/share/nginx/html;
    gzip_static on;
    add_header X-Content-Type-Options nosniff;
    location /downloads/ { autoindex on; }
}
CONFIG
