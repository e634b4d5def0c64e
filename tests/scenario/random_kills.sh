#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Daemon and workers are killed at random. No job is lost or recorded twice.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

sql() {
	sqlite3 -cmd '.timeout 10000' "$BUSRIG_STATE/busrig.db" "$1"
}

has_struck_a_job() {
	[ "$(sql "SELECT count(*) FROM attempts WHERE outcome != 'done'")" -gt 0 ]
}

RANDOM=${BUSRIG_SEED:-1}
kills=$((20 * ${BUSRIG_SOAK:-1}))
benches=(virtual-nes virtual-bbc)
expect_status 0 busrig new load -m nes
sed -i 's/{nes}/{nes, bbc}/; s/"a=0..255"/"a=0..255", "y=0..31"/' load/experiment.conf

while [ "$kills" -gt 0 ] || ! has_struck_a_job; do
	[ "$kills" -gt -200 ] || fail 'no kill struck a running job'
	busrig submit load --bench "${benches[RANDOM % 2]}" >>acknowledged 2>>complaints &
	daemon=$(busrig status --json | jq .pid)
	sleep "0.0$((RANDOM % 10))"
	victim=$daemon
	[ $((RANDOM % 2)) = 0 ] || victim=$(pgrep -P "$daemon" | head -n 1) || victim=$daemon
	! kill -KILL "$victim" 2>/dev/null || kills=$((kills - 1))
	wait $! || fail "a submit failed: $(tail -n 1 complaints)"
done

# A job whose worker was killed on every attempt ends as a fault, which is not a loss.
mapfile -t jobs < <(sort -n acknowledged)
busrig wait "${jobs[@]}" >out 2>err || [ $? = 3 ] || fail 'the jobs did not end'
[ "$(sql 'SELECT job FROM job_list ORDER BY job')" = "$(sort -n acknowledged)" ] || fail 'a job was lost or queued twice'
[ "$(sql 'PRAGMA integrity_check; PRAGMA foreign_key_check')" = ok ] || fail 'the database is damaged'
[ "$(sql "SELECT count(*) FROM job_list j WHERE finished IS NULL OR
	(SELECT count(*) FROM history h WHERE h.job = j.job) != iif(state = 'done', 2, 0)")" = 0 ] ||
	fail 'a job is unfinished, or has the wrong number of results'
[ "$(sql 'SELECT DISTINCT variant, cycles_min, cycles_max FROM history ORDER BY 1' | xargs)" = 'after|12|12 before|23|23' ] ||
	fail 'a figure is wrong'
sql "SELECT state, count(*) FROM job_list GROUP BY 1"
