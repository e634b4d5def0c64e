TESTS += tests/scenario/experiments_6502.sh
EXTRA_DIST += tests/scenario/experiments_6502.sh
