#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The simulator under stock ROCr and amdgpu: AQL, preemption, isolation, partitions and resets.
. tests/lib/rig.sh

compile() {
	local name=$1

	shift
	clang-19 -O2 -target amdgcn-amd-amdhsa -mcpu=gfx942 -mcode-object-version=4 -nogpulib \
		-fuse-ld=lld "$@" -o "$tmp/$name" tests/sim/aql.cl
}

# count EVENT [ERE]: such lines in the last step's log
count() {
	grep -cE "^mi300x: $1 .*${2-}" <<< "$audit"
}

# passes NAME WHAT
passes() {
	step "$1"
	check_eq "$kernel: $2" "$status $stderr" '0 '
}

check 'the kernels compile' compile aql.co
check 'and with preloaded arguments' compile preload.co -mllvm -amdgpu-kernarg-preload-count=2

for kernel in $KERNELS; do
	rig --kernel "$kernel" --file "$tmp/aql.co" --file "$tmp/preload.co" \
		--file tests/sim/kfd-scenes -- ./kfd-scenes

	passes kernels 'grids, scratch memory and blits'
	check "$kernel: groups go to the last XCC too" test "$(count job 'source=aql xcc=7 ')" -gt 70
	check_eq "$kernel: a trap handler takes 16 more SGPRs" 0 "$(count dispatch 'sgprs=16 ')"
	passes preload 'preloaded arguments'
	passes preempt 'waves survive preemption, at other places'
	check "$kernel: they were preempted" test "$(count preempt)" -ge 2

	passes killed 'a process runs after one was killed in mid-dispatch'
	check "$kernel: and finds its LDS" test "$(count start 'lds=[1-9]')" -ge 1
	passes shared 'two processes run side by side'
	check_eq "$kernel: with no cleaner" 0 "$(count job source=cleaner)"
	passes isolated 'and take turns under isolation'
	check "$kernel: one of them resumes" test "$(count resume)" -ge 1
	check_eq "$kernel: and nothing leaks" 0 "$(count '(start|resume)' 'leaked=[1-9]')"

	passes cpx 'CPX'
	check_eq "$kernel: only its XCC works" "$(count job)" "$(count job 'xcc=7 ')"
	passes reset 'a reset ends hung waves, and the GPU works again'
	check "$kernel: they were killed" test "$(count killed)" -ge 1

	step control
	check_match "$kernel: a bad option is refused and changes nothing" "$stdout$stderr" 'unknown option'
	passes wipe 'wipe'
	check_match "$kernel: leaves nothing" "$audit" 'audit vgpr=0 sgpr=0 lds=0'
done
tap_done
