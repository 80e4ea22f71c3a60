# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=sh
# The guest's side of module-faults.slow.sh.
# shellcheck source=tests/rig/module-guest.bash
. /src/tests/rig/module-guest.bash
LIBRARY=/src/tests/rig/module-faults.bash

# One user's job and then another's; fails if the second reads anything.
hand_over() {
	traffic 2 1 1 0 0 1 | grep '^finished=2 .* leaks=0 lost=0'
}

# What a user and an operator see of the first partition once it has settled.
outcome() {
	while read -r state < $FIRST/state && [ "$state" != clean ] && [ "$state" != shut ]; do
		sleep 0.1
	done
	echo "$state: $(cat $FIRST/reason)"
}

# Starts a clean whose waves stand still until `simctl set hang=0`, with a job waiting for it.
stall_clean() {
	await_state clean
	simctl set hang=1 > /dev/null
	echo 1 > $FIRST/clean
	traffic 1 1 1 0 0 1 > waiter.out 2>&1 &
	waiter=$!
	sleep 0.5
}

# Runs a command during a stalled clean, which goes on a second later.
during_clean() {
	stall_clean
	"$@" &
	sleep 1
	simctl set hang=0 > /dev/null
	wait $! && wait $waiter
}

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

recover() {
	amdclean --clean && hand_over
}

kill_waiter() {
	stall_clean
	job=$(pgrep -u 60001) && kill -9 "$job"
	timeout 2 tail --pid "$waiter" -s 0.1 -f /dev/null
	status=$?
	simctl set hang=0 > /dev/null
	return $status
}

# The waiting job's file is older than the new mode, so it is refused.
switch() {
	other=SPX

	[ "$MODE" = CPX ] || other=CPX
	during_clean sh -c "echo $other > $GPU/current_compute_partition"
	grep 'error -13' waiter.out && switch_to "$MODE"
}

reset() {
	stall_clean
	cat /sys/kernel/debug/dri/0000:01:00.0/amdgpu_gpu_recover
	simctl set hang=0 > /dev/null
	wait "$waiter"
	outcome | grep '^clean' || amdclean --clean
}

unload() {
	during_clean rmmod amdclean && modprobe amdclean
}

unbind() {
	during_clean sh -c 'echo 0000:01:00.0 > /sys/bus/pci/drivers/amdgpu/unbind'
	[ ! -e $FIRST ] && echo 0000:01:00.0 > /sys/bus/pci/drivers/amdgpu/bind
}

stuck() {
	sleep 1
	ps -eo stat=,args= | awk '/^D/'
}

every_fault() {
	switch_to "$MODE"
	step load load
	modprobe amdclean
	for fault in $FAULTS; do
		step "$fault" strike "$fault"
		step "$fault-recovery" recover
	done
	for event in kill_waiter switch reset unload unbind; do
		step $event $event
		step $event-after hand_over
	done
	step stuck stuck
}
