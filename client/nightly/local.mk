TESTS += tests/scenario/backup.sh tests/scenario/holds.sh tests/scenario/ssh.sh
