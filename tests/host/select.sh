#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Discovery and --device, on hosts that the rig cannot be.
. tests/host/fake-host.bash
. tests/lib/tap.sh

listed() {
	amdclean --list --json "${@:2}" | jq -r "[.partitions[] | $1] | join(\" \")"
}

# Usage: selects NAMES MINORS
selects() {
	check_eq "${1@Q} selects $2" "$(listed '.node[7:]' --device "$1")" "$2"
}

# Usage: refuses NAME CAUSE ARGUMENT...
refuses() {
	run amdclean --list "${@:3}"
	check_match "$1" "$status:$stdout:$stderr" "^2::amdclean: .*$2"
}

new_host
refuses 'a host without a GPU' 'no MI300 found'

add_gpu 05 1
add_gpu c5 8
add_gpu 05 2 domain=1 uuid=0x1234abcd00000001
check_eq 'each partition has a row, and unused nodes have none' \
	"$(listed '.node[7:]')" "128 $(echo {136..143}) 144 145"
check_eq 'partitions show their real address and their own CUs' \
	"$(listed '"\(.pci)=\(.cus)"' --device renderD128,renderD143,renderD145)" \
	'0000:05:00.0=304 0000:c5:00.0=38 0001:05:00.0=152'

selects renderD137 137
selects /dev/dri/renderD137 137
selects 'renderD144, RENDERd128,renderD144' '128 144'
selects 05:00.0 128
selects 0001:05:00.0 '144 145'
selects 0000:C5:00.0 "$(echo {136..143})"
selects c5:00.3 139
selects GPU-5EED0000000000C5 "$(echo {136..143})"
selects 0x1234abcd00000001 '144 145'

refuses 'an invented address beyond the partitions' 'no MI300 partition' --device 05:00.1
refuses 'an unused render node' 'no MI300 partition' --device renderD129
refuses 'a prefix of a node' 'no MI300 partition' --device renderD12
refuses 'a prefix of a UUID' 'no MI300 partition' --device GPU-5eed00000000
refuses 'one bad name among good ones' '"nonsense"' --device renderD128,nonsense
refuses "another tool's index" ambiguous --device 0
refuses 'an empty list' 'is empty' --device ''
refuses 'a list of commas' 'is empty' --device ,,
refuses 'control characters stay text' '\\x1b\[2J' --device $'\e[2J'
mkdir "$PCI/0000:c5:00.1"
refuses "a function that exists is not a partition's name" 'no MI300 partition' --device c5:00.1

for platform_device in amdgpu_xcp_0 amdgpu_xcp.0; do
	mkdir -p "/sys/devices/platform/$platform_device/drm/renderD137"
	ln -sfn "/sys/devices/platform/$platform_device/drm/renderD137" /sys/class/drm/renderD137
	check_eq "a partition on $platform_device" "$(listed .pci --device renderD137)" 0000:c5:00.0
done

rm /dev/dri/renderD1{28,36,37,38,39,4[0-3],45}
check_eq 'a container lists only its own nodes' "$(listed .node)" renderD144
refuses "a node outside the container" 'pass it into the container' --device renderD128
rm /dev/dri/renderD144
refuses 'a container with no node' 'pass it into the container'

new_host
add_gpu 05 4 uuid_step=1
selects GPU-5eed000200000005 129
selects GPU-5eed000000000005 '128 129 130 131'

new_host
next_minor=129
for bus in {1..8}0; do
	add_gpu "$bus" 8
done
check_eq '64 partitions beside another GPU go beyond minor 191' \
	"$(listed '.node[7:]')" "$(echo {129..192})"

new_host
add_gpu 05 1
add_gpu 15 8 listed=7
refuses 'a partition without a node' '0000:15:00.0 has no render node for 1 of'
refuses 'the same, by its GPU' 'no render node' --device 15:00.0
selects 05:00.0,renderD137 '128 137'
rm "$PCI/0000:15:00.0/enforce_isolation"
echo CPX > "$PCI/0000:15:00.0/current_compute_partition"
refuses 'the same, on a driver without isolation' 'no render node for 1 of'

new_host
mkdir /sys/class/drm/renderD128
touch /dev/dri/renderD128
next_minor=129
add_gpu 03 1 id=0x740f target=90010 xccs=1
refuses 'only another generation' 'no gfx942'
add_gpu 05 1
check_eq "other vendors' and generations' GPUs are left out" "$(listed .node)" renderD137
refuses 'another generation, by name' 'gfx90a.*supports only' --device 03:00.0
refuses "another vendor's, by name" 'no MI300 partition' --device renderD128

new_host
add_gpu 01 3 id=0x74a0 xccs=6
add_gpu 02 1 id=0x74a2 xccs=4 cus=20
add_gpu 03 1 id=0x74a5
add_gpu 04 1 id=0x74ff
check_eq 'the series is known by its IP version, with real CU counts' \
	"$(listed '"\(.model)=\(.cus)"')" \
	'MI300A=76 MI300A=76 MI300A=76 MI308X=80 MI325X=304 gfx942=304'

new_host
add_gpu 05 1 id=0x74b5 function=2 xccs=1
rm "$PCI"/0000:05:00.2/{enforce_isolation,unique_id}
echo CPX > "$PCI/0000:05:00.2/current_compute_partition"
check_eq 'a virtual function with few sysfs files' \
	"$(listed '"\(.pci) \(.model) \(.cus)"' --device 05:00.2)" '0000:05:00.2 MI300X 38'
run amdclean
check_match 'nothing is claimed for it' "$status $stdout" '^1 unprotected'

tap_done
