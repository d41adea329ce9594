FROM ghcr.io/lambda-feedback/evaluation-function-base/python:3.12

# `full` has every assistant. `slim` has the tutor, with no search, Office, MongoDB or MCP libraries.
ARG EDITION=full

WORKDIR /app

# The Python image ships its standard library uncompiled, and Lambda's file system is read-only.
RUN python -m compileall -q -x '(site-packages|test|tests)/' "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"

# pip byte-compiles what it installs.
COPY requirements.txt requirements-slim.txt ./
RUN case "$EDITION" in \
        full) pip install --no-cache-dir -r requirements.txt ;; \
        slim) pip install --no-cache-dir -r requirements-slim.txt ;; \
        *) echo "EDITION should be full or slim" >&2; exit 1 ;; \
    esac

COPY src ./src
COPY pyproject.toml README.md LICENSE ./
RUN pip install --no-cache-dir --no-deps . && rm -r src

# Empty stands for the default models, and for no reranker.
ARG GROUNDLING_EMBEDDING_MODEL=
ARG GROUNDLING_RERANKER=
ENV GROUNDLING_EMBEDDING_MODEL=$GROUNDLING_EMBEDDING_MODEL \
    GROUNDLING_RERANKER=$GROUNDLING_RERANKER \
    GROUNDLING_ASSISTANTS=/app/image/assistants \
    GROUNDLING_BAKED=/app/baked

COPY image ./image
COPY index.py ./
# Lambda's user is not the one who builds.
RUN mkdir -p image/assistants \
    && HF_HOME=/tmp/hub groundling bake image \
    && rm -rf /tmp/hub \
    && chmod -R a+rX /app

ENV FUNCTION_COMMAND=python \
    FUNCTION_ARGS=index.py \
    FUNCTION_RPC_TRANSPORT=ipc \
    FUNCTION_WORKER_SEND_TIMEOUT=170s
