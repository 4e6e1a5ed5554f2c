# The light installation: everything works with the default model, and there is no PyTorch.
FROM python:3.11-slim

COPY requirements-light.txt /tmp/
RUN pip install --no-cache-dir --no-deps --requirement /tmp/requirements-light.txt
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source \
    && rm -r /tmp/source \
    && useradd --uid 1000 --create-home papers \
    && install -d -o papers -m 700 /data \
    && install -d /config/profiles

USER 1000
ENV RECOMMEND_CONFIG_DIR=/config \
    RECOMMEND_DATA_DIR=/data \
    HF_HOME=/data/models \
    RECOMMEND_WEB_HOST=0.0.0.0
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=5m --start-period=2m \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8765/healthz', timeout=20)"]
CMD ["recommend-daemon", "run"]
