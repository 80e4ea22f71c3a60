# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# Source this first. It restarts the script in a mount namespace whose /sys and /dev/dri are the
# script's to fill. The render nodes are empty files, so nothing here can reach a GPU.

if [ -z "${IN_FAKE_HOST-}" ]; then
	IN_FAKE_HOST=1 exec unshare --map-root-user --mount "$0" "$@"
fi

NODES=/sys/class/kfd/kfd/topology/nodes
PCI=/sys/bus/pci/devices
PATH=${O:-$PWD/build}:$PATH

replace_dev() {
	# In a sticky directory a user could not open root's nodes to write.
	mount -t tmpfs -o mode=755 fake /sys
	touch /sys/{null,zero,full,urandom}
	for name in null zero full urandom; do
		mount --bind "/dev/$name" "/sys/$name"
	done
	mkdir /sys/pts /sys/shm
	mount -t devpts -o ptmxmode=666 fake /sys/pts
	ln -s pts/ptmx /sys/ptmx
	ln -s /proc/self/fd /sys/fd
	ln -s fd/0 /sys/stdin
	ln -s fd/1 /sys/stdout
	ln -s fd/2 /sys/stderr
	mount --rbind /sys /dev
	mount -t tmpfs fake /sys
}
(set -e && replace_dev) || exit

# Starts again, with a CPU and no GPU.
new_host() {
	# Only ever inside the namespace.
	[ "$(stat -fc %T /sys)" = tmpfs ] || exit
	find /sys -mindepth 1 -delete
	rm -rf /dev/dri
	mkdir -p "$NODES/0" /dev/dri /sys/class/drm
	echo 0 > "$NODES/0/gpu_id"
	next_node=1
	next_minor=128
}

# Usage: add_gpu BUS PARTITIONS [KEY=VALUE]...
# Like amdgpu, it makes eight render nodes whatever the mode.
add_gpu() {
	local bus=$1 partitions=$2 index minor
	local domain=0 function=0 id=0x74a1 target=90402 xccs=8 cus=38 mec=177 listed=$2
	local uuid=$((0x5eed000000000000 + 0x$1)) uuid_step=0 pci zeros=
	shift 2
	[ $# = 0 ] || local "$@"

	printf -v pci '%s/%04x:%s:00.%x' "$PCI" "$domain" "$bus" "$function"
	mkdir -p "$pci/drm/renderD$next_minor"
	printf '%016x\n' "$uuid" > "$pci/unique_id"
	for ((index = 0; index < 8; index++)); do
		minor=$((next_minor++))
		((index >= partitions)) || zeros+=' 0'
		: > "/dev/dri/renderD$minor"
		: > "/sys/class/drm/renderD$minor"
		((index < listed)) || continue
		mkdir "$NODES/$next_node"
		echo $((1000 + next_node)) > "$NODES/$next_node/gpu_id"
		printf '%s %u\n' simd_count $((4 * cus * xccs / partitions)) simd_per_cu 4 \
			gfx_target_version "$target" device_id "$id" \
			location_id $((0x$bus << 8 | function | index)) domain "$domain" \
			drm_render_minor "$minor" fw_version "$mec" \
			unique_id $((uuid + (uuid_step * (index + 1) << 32))) \
			num_xcc $((xccs / partitions)) > "$NODES/$next_node/properties"
		next_node=$((next_node + 1))
	done
	echo "${zeros# }" > "$pci/enforce_isolation"
}

# Usage: set_module NODE [FILE=VALUE]...
set_module() {
	local pair directory=/sys/kernel/amdclean/$1

	for pair in "${@:2}"; do
		echo "${pair#*=}" > "$directory/${pair%%=*}"
	done
}

# Usage: load_module MODE
load_module() {
	local minor

	mkdir -p /sys/module/amdclean/parameters
	echo "$1" > /sys/module/amdclean/parameters/mode
	echo user > /sys/module/amdclean/parameters/tenant
	sed -n 's/^drm_render_minor //p' "$NODES"/*/properties | while read -r minor; do
		mkdir -p "/sys/kernel/amdclean/renderD$minor"
		set_module "renderD$minor" state=clean reason= cleans=1 clean_us=250 \
			{holders,holder_pid,holder_uid,claims,failures,refusals,unproven}=0
	done
}
