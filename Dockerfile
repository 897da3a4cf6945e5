FROM python:3.14-slim-trixie AS build
# For an NVIDIA GPU, name the index of one of PyTorch's CUDA builds.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG EXTRAS=postgres,s3,video,heic
ENV PIP_NO_CACHE_DIR=1
RUN python -m venv /opt/vilod
RUN /opt/vilod/bin/pip install --index-url "$TORCH_INDEX" torch==2.16.0
COPY pyproject.toml hatch_build.py README.md LICENSE /source/
COPY web /source/web
COPY src /source/src
RUN /opt/vilod/bin/pip install "/source[$EXTRAS]"

FROM python:3.14-slim-trixie
RUN useradd --uid 10001 --home-dir /data vilod && install -d -o vilod -m 700 /data /cache
COPY --from=build /opt/vilod /opt/vilod
ENV PATH=/opt/vilod/bin:$PATH \
    VILOD_HOME=/data/server \
    VILOD_CACHE=/cache/vilod \
    HF_HOME=/cache/huggingface
USER 10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8450
CMD ["vilod", "serve", "--host", "0.0.0.0"]
