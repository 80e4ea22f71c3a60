# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=sh
# The guest's side of module-faults.slow.sh.
# shellcheck source=tests/rig/module-guest.bash
. /src/tests/rig/module-guest.bash
LIBRARY=/src/tests/rig/module-faults.bash

load() {
	simctl set skip_cu=1 > /dev/null
	modprobe amdclean
	status=$?
	simctl set defaults > /dev/null
	dmesg | grep amdclean
	return $status
}

strike() {
	dmesg -C
	await_state clean
	simctl set "$1" > /dev/null
	echo 1 > $FIRST/clean
	outcome
	dmesg | grep amdclean
	traffic 1 1 1 0 0 1 2>&1
	amdclean --verify --device renderD128 > /dev/null
	echo "verify: $?"
	simctl set defaults > /dev/null
}

# Whether a job gets in beside the process group of the last background command.
job_gets_in() {
	timeout -s KILL 30 traffic 1 1 1 0 0 1
	status=$?
	kill -s KILL -- -$!
	return $status
}

# A verification whose output nobody reads must not keep its reservation.
full_pipe() {
	mkfifo pipe && exec 3<> pipe
	dd if=/dev/zero of=pipe oflag=nonblock bs=1 2> /dev/null
	setsid amdclean --verify --device renderD128 >&3 2>&3 &
	until grep -q pipe_write /proc/$!/wchan; do
		sleep 0.1
	done
	job_gets_in
}

# Nor must one that meets a Ctrl-Z. timeout gives it a process group that can be stopped.
suspended() {
	timeout 100 amdclean --verify --device renderD128 -- sleep 1 > /dev/null &
	until pgrep -fx 'sleep 1' > /dev/null; do
		sleep 0.05
	done
	kill -s TSTP -- -$! && job_gets_in
}

# The Nth dispatch of a clean that starts from nothing, with its gauges.
hang_at() {
	simctl set hang_after="$1" > /dev/null
	echo none 2> /dev/null > $GPU/current_compute_partition
	outcome
	simctl set defaults > /dev/null
}

every_fault() {
	switch_to "$MODE"
	step load load
	modprobe amdclean
	for fault in $FAULTS; do
		step "$fault" strike "$fault"
		step "$fault-recovery" recover 0
	done
	for dispatch in $HANGS; do
		step "hang$dispatch" hang_at "$dispatch"
		step "hang$dispatch-recovery" recover 0
	done
	step full_pipe full_pipe
	step suspended suspended
	step stuck stuck
}
