# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=sh
# The guest's side of module.bash.
export AMDCLEAN_DISRUPTIVE=1
PATH=$PATH:/opt/selftests/amdclean
GPU=/sys/bus/pci/devices/0000:01:00.0
FIRST=/sys/kernel/amdclean/renderD128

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

# In KiB: GPU buffers, slab and vmalloc, once deferred frees have had their time.
memory_in_use() {
	sleep 3
	echo 3 > /proc/sys/vm/drop_caches
	find /sys/kernel/slab/ -name shrink -exec sh -c 'for file; do echo 1 > "$file"; done' sh {} +
	echo $((($(cat $GPU/mem_info_vram_used) + $(cat $GPU/mem_info_gtt_used)) / 1024)) \
		"$(awk '/^(VmallocUsed|SUnreclaim):/ { printf "%s ", $2 }' /proc/meminfo)"
}
