# The image that Python code runs in. Burnish supplies the build context:
#   src/python/  this folder
#   lib/         the pinned packages of tools.json
#   files/       the runner
ARG BASE_IMAGE=debian:12-slim
FROM ${BASE_IMAGE}
USER root
COPY lib /opt/burnish/lib
COPY src /opt/burnish/src
RUN mkdir /opt/burnish/out && sh /opt/burnish/src/python/build.sh
COPY files /opt/files
USER 65534:65534
