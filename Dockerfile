# docker build -t foresee .
# docker run -e FORESEE_TOKEN -v "$PWD":/project:ro -p 7878:7878 foresee
FROM mambaorg/micromamba:2.3-debian12-slim AS build
COPY --chown=$MAMBA_USER:$MAMBA_USER . /tmp/foresee
WORKDIR /tmp/foresee
RUN packaging/tarball /tmp/foresee.tar.gz \
    && mkdir /tmp/unpacked \
    && tar -xzf /tmp/foresee.tar.gz -C /tmp/unpacked --strip-components=1

FROM debian:12-slim
# libc6-dev brings the system's headers. Debian replaces a version within a release, so none is pinned.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl libc6-dev \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-log-init foresee
COPY --from=build /tmp/unpacked /opt/foresee
USER 10001
EXPOSE 7878
HEALTHCHECK --interval=30s --timeout=3s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7878/health"]
ENTRYPOINT ["/opt/foresee/bin/foresee"]
# Beyond loopback the daemon refuses to start without FORESEE_TOKEN.
CMD ["serve", "--host", "0.0.0.0", "--project", "/project"]
