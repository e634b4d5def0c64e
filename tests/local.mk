EXTRA_DIST += tests/scenario/lib.sh
