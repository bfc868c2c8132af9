# From the repository's root:
#   docker build -f ops/Dockerfile --target cpu -t coptic-serve:1.0.0 .
#   docker build -f ops/Dockerfile --target gpu -t coptic-serve:1.0.0-gpu .
FROM python:3.12-slim-bookworm AS base
# Debian drops a version when it patches it, so Java is not pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home coptic
# TorchServe imports torch but never computes with it, so the CPU build serves a GPU too.
RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu torch==2.13.0
COPY . /source
WORKDIR /source
# hadolint ignore=DL3013
RUN pip install --no-cache-dir ".[serve]"
EXPOSE 8080 8082
ENTRYPOINT ["coptic-serve", "serve", "--host", "0.0.0.0"]

FROM base AS gpu
# hadolint ignore=DL3013
RUN pip install --no-cache-dir ".[gpu]"
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
CMD ["--device", "cuda"]

FROM base AS cpu
USER 10001
CMD ["--device", "cpu"]
