FROM python:3.13-slim-trixie

# bubblewrap is the scorers' sandbox.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/*
# The base image has no bytecode, and a read-only container would compile it again for each scorer.
RUN python -m compileall -q -x '/(site-packages|tests?)/' /usr/local/lib/python3.*
RUN useradd --uid 10001 --user-group --no-create-home bakeoff \
    && install --directory --owner bakeoff --group bakeoff --mode 700 /data

COPY pyproject.toml requirements.txt README.md /source/
COPY bakeoff_site /source/bakeoff_site
COPY scoring /source/scoring
COPY static /source/static
COPY submissions /source/submissions
COPY templates /source/templates
RUN pip install --no-cache-dir --constraint /source/requirements.txt "/source[s3,scorers]"

USER 10001:10001
ENV BAKEOFF_DATA=/data PYTHONUNBUFFERED=1
WORKDIR /data
EXPOSE 8000
CMD ["bakeoff-site", "run", "web", "--host", "0.0.0.0"]
