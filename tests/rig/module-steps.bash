# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=sh
# The guest's side of module-steps.slow.sh: the faults that disturb-handover strikes.
# shellcheck source=tests/rig/module-guest.bash
. /src/tests/rig/module-guest.bash
LIBRARY=/src/tests/rig/module-steps.bash
DRIVER=/sys/bus/pci/drivers/amdgpu

# behind LOCK COMMAND: for what may have to wait for the hand-over, which goes on a second later.
behind() {
	flock "$1" sh -c "$2" >> /tmp/fault.log 2>&1 &
	sleep 0.2
	flock -w 1 "$1" true || true
}

interrupt() {
	simctl set lose_interrupts=8
}

# Until the driver gives up on a job. It never does on a KFD queue's.
hang() {
	simctl set hang=1
	behind /tmp/hang "timeout 8 dmesg -W | grep -q -m 1 'timeout, signaled'; simctl set hang=0"
}

reset() {
	cat /sys/kernel/debug/dri/${GPU##*/}/amdgpu_gpu_recover > /dev/null
}

# Neither may end a wait, or let anybody by.
signal() {
	kill -STOP "$ALICE" "$BOB" 2> /dev/null
	sleep 0.3
	kill -CONT "$ALICE" 2> /dev/null
	kill -CONT "$BOB"
}

sigkill() {
	kill -KILL "$ALICE" 2> /dev/null
	kill -KILL "$BOB"
}

switch() {
	behind /tmp/fault "echo $([ "$MODE" = CPX ] && echo SPX || echo CPX) > $GPU/current_compute_partition"
}

unbind() {
	behind /tmp/fault "echo ${GPU##*/} > $DRIVER/unbind"
}

unload() {
	behind /tmp/fault 'rmmod amdclean'
}

# Needs the debug kernel. Two, since the module tries a clean twice.
allocation() {
	fail_allocations 100 2
}

# Prints how many of them have failed.
stop_failing() {
	echo 0 > $FAILSLAB/probability
	echo $((2 - $(cat $FAILSLAB/times)))
}

# Nobody reads the kernel's log or the trace, and both overflow.
full_log() {
	(
		mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
		cd /sys/kernel/tracing || exit
		echo 4 > buffer_size_kb
		echo 0 > options/overwrite
		echo 1 > events/amdclean/enable
		echo on > /proc/sys/kernel/printk_devkmsg
		line=$(printf %900s full)
		for _ in $(seq 400); do
			echo "<7>$line" > /dev/kmsg
			echo "$line" > trace_marker
		done 2> /dev/null
		! dmesg | grep -q 'amdclean: guarding'
	)
}

# Undoes what root did, and prints the state in which the fault has left the partition.
settle() {
	flock /tmp/fault flock /tmp/hang simctl set hang=0 lose_interrupts=0
	[ -e $GPU/driver ] || echo ${GPU##*/} > $DRIVER/bind
	modprobe amdclean
	switch_to "$MODE"
	outcome
}

# scene API STEP FAULT
scene() {
	step "$2" disturb-handover "$1" "$2" ". $LIBRARY; $3"
	[ "$3" != allocation ] || step "$2-failed" stop_failing
	step "$2-end" settle
	step "$2-next" recover "$([ "$1" = drm ] && echo 0 || echo 100)"
	step "$2-stuck" stuck
}
