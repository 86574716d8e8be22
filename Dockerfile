FROM python:3.12-slim

RUN pip install --no-cache-dir uv
WORKDIR /opt/pixie

# The dependencies come first, so that a change to the source does not reinstall them.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-cache --compile-bytecode --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-cache --compile-bytecode --no-editable

RUN useradd --create-home pixie && install --directory --owner=pixie /data /cache
USER pixie
WORKDIR /data
ENV PATH=/opt/pixie/.venv/bin:$PATH \
    PIXIE_HOME=/data \
    PIXIE_CACHE=/cache \
    HF_HOME=/cache/hub \
    OMP_NUM_THREADS=1 \
    OPENBLAS_NUM_THREADS=1 \
    MALLOC_ARENA_MAX=2 \
    PYTHONUNBUFFERED=1

CMD ["pixie", "--help"]
