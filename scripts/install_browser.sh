#!/bin/sh
# The explorer's tests drive a real Chromium, and skip without one.
command -v chromium >/dev/null && exit
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-ipaexfont-gothic >/dev/null
else
    echo "No chromium on PATH: the browser tests will be skipped." >&2
fi
