#!/bin/sh
# Runs a command with no network but loopback. Ray otherwise listens on the machine's address and reports usage.
export RAY_USAGE_STATS_ENABLED=0
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' - "$@"
