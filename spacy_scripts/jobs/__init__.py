"""Corpus jobs: stories in shards, on local cores or a Dask cluster, resumed after a fault."""
