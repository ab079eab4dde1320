web: germo serve --bind 0.0.0.0:${PORT:-8000} --no-job-worker
worker: germo worker
