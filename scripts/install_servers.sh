#!/bin/sh
# PostgreSQL, Redis and SeaweedFS from conda-forge, for scripts/cluster.py. Servers that are on PATH will do as well.
set -e
cd "$(dirname "$0")/.."
PATH="$PWD/.cluster/servers/bin:$PATH"
command -v initdb >/dev/null && command -v redis-server >/dev/null && command -v weed >/dev/null && exit
command -v micromamba >/dev/null || { echo "Install micromamba, or put initdb, redis-server and weed on PATH." >&2; exit 1; }
micromamba create -q -y -p "$PWD/.cluster/servers" -c conda-forge postgresql redis-server seaweedfs
