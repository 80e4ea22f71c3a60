# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=sh
# The guest's side of module.bash.
export AMDCLEAN_DISRUPTIVE=1
PATH=$PATH:/opt/selftests/amdclean
GPU=/sys/bus/pci/devices/0000:01:00.0
FAILSLAB=/sys/kernel/debug/failslab
FIRST=/sys/kernel/amdclean/renderD128

LIBRARY=/src/tests/rig/module-guest.bash

# As the guest's own, but the command may be a function of $LIBRARY.
step() {
	step_name=$1
	shift
	# shellcheck disable=SC2016 # for the inner shell
	command step "$step_name" sh -c '. "$0" && "$@"' "$LIBRARY" "$@"
}

# The driver refuses while KFD is still freeing a process.
switch_to() {
	until echo "$1" 2> /dev/null > $GPU/current_compute_partition; do
		sleep 0.2
	done
}

await_state() {
	until read -r state < $FIRST/state && [ "$state" = "$1" ]; do
		sleep 0.1
	done
}

# await_count COUNTER LEAST
await_count() {
	until read -r count < "$FIRST/$1" && [ "$count" -ge "$2" ]; do
		sleep 0.1
	done
}

# What a user and an operator see of the first partition once it has settled.
outcome() {
	while read -r state < $FIRST/state && [ "$state" != clean ] && [ "$state" != shut ]; do
		sleep 0.1
	done
	echo "$state: $(cat $FIRST/reason)"
}

# recover ROCR_PERCENT
# Root's clean if it is needed, then one user's job and another's. Fails if either reads anything.
recover() {
	outcome | grep -q '^clean' || amdclean --clean || return
	traffic 2 1 1 "$1" 0 1 | grep '^finished=2 .* leaks=0 lost=0'
}

# The tasks that are in an uninterruptible sleep at each of ten looks.
stuck() {
	for _ in $(seq 10); do
		pgrep -l -r D || return 0
		sleep 0.5
	done | sort | uniq -c | awk '$1 == 10'
}

# In KiB: GPU buffers, slab and vmalloc, once deferred frees have had their time.
memory_in_use() {
	sleep 3
	echo 3 > /proc/sys/vm/drop_caches
	find /sys/kernel/slab/ -name shrink -exec sh -c 'for file; do echo 1 > "$file"; done' sh {} +
	echo $((($(cat $GPU/mem_info_vram_used) + $(cat $GPU/mem_info_gtt_used)) / 1024)) \
		"$(awk '/^(VmallocUsed|SUnreclaim):/ { printf "%s ", $2 }' /proc/meminfo)"
}

# fail_allocations PERCENT TIMES
# The module's own. Those deep in amdgpu are spared: its error paths warn or lose page-table updates.
fail_allocations() {
	awk '$2 ~ /^[tT]$/ && $4 == "[amdclean]" && $3 !~ /^__pfx|_module$/ { print "0x" $1 }' /proc/kallsyms |
		sort > /tmp/functions
	(
		cd $FAILSLAB || exit
		head -n 1 /tmp/functions > require-start
		tail -n 1 /tmp/functions > require-end
		echo 6 > stacktrace-depth
		echo 0 > verbose
		echo N > ignore-gfp-wait
		echo "$2" > ./times
		echo "$1" > probability
	)
}

# Traffic while allocations fail; root keeps reopening.
starve() {
	fail_allocations 20 -1
	for round in 1 2 3 4 5 6; do
		traffic 2 4 1 0 0 $round 2> /dev/null
		echo 1 > $FIRST/clean
	done
	echo 0 > $FAILSLAB/probability
}

kmemleak_report() {
	for _ in 1 2; do
		sleep 6
		echo scan > /sys/kernel/debug/kmemleak || return
	done
	cat /sys/kernel/debug/kmemleak
}
