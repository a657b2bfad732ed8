#!/bin/sh
# EpochLab and epochlab-cli: starts the Python that lies beside it.
self=$(readlink -f "$0")
if [ "${self##*/}" = EpochLab ] && [ ! -t 2 ]; then export EPOCHLAB_NO_CONSOLE=1; fi
exec "${self%/*}/python/bin/python" -I -B "${self%/*}/program/main.py" "$@"
