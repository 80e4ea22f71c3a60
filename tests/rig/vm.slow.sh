#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The runner's costlier promises.
. tests/lib/rig.sh

rig --gpus 8 -- 'amdclean --list --json'
check_eq "eight GPUs, each with its own UUID" "$(jq '[.partitions[].uuid] | unique | length' <<< "$stdout")" 8

printf '\x00\x00\x81\xbf' > "$tmp/s_endpgm"
printf '\x00\x00\x80\xbf' | cat - "$tmp/s_endpgm" > "$tmp/two"
rig --sim "cleaner=$tmp/s_endpgm" --file "$tmp/two" -- '
	step crowd $(yes hold-queue | head -n 10) sh -c "ls /sys/class/kfd/kfd/proc | wc -l"
	step cleaner sh -c "echo 0 > /sys/class/drm/card0/device/run_cleaner_shader"
	simctl set cleaner=two
	step other sh -c "echo 0 > /sys/class/drm/card0/device/run_cleaner_shader"
	mkdir /tmp/checkout && cp -R /src/selftests /src/include /tmp/checkout && cd /tmp/checkout/selftests &&
		rm *.c *.sh helpers/*.c || exit
	printf "%s\n" "#include <kselftest_harness.h>" "TEST(sum) { ASSERT_EQ(2, 1 + 1); }" \
		TEST_HARNESS_MAIN > sample.c
	step run_tests make -s run_tests'
step crowd
check_eq "ten ROCr processes fit in the guest" "$status $stdout" "0 10"
step cleaner
check_match "the simulator finds the file of --sim cleaner" "$audit" 'source=cleaner .*instructions=([0-9]+) waves=\1 '
step other
check_match "and simctl one of --file" "$audit" 'source=cleaner .*instructions=3040 waves=1520 '
step run_tests
check_selftests "make run_tests" "$stdout"
check_match "which heeds the settings file" "$stdout" 'timeout to 600'

# The kernel lists each section of a loaded module, so one more tells ours from Debian's.
echo mark > "$tmp/mark"
tools/vm/enter --share "$tmp" -- sh -c 'objcopy --add-section .ours=/job/mark --set-section-flags .ours=alloc \
	"$(modinfo -k "$(cat /boot/rig-stable)" -n amdgpu)" /job/amdgpu.ko'
rig --amdgpu "$tmp/amdgpu.ko" --param lockup_timeout=50000 -- \
	'cd /sys/module/amdgpu && ls sections/.ours && cat parameters/lockup_timeout'
check_eq "--amdgpu loads that file, and --param overrides a default" "$stdout" $'sections/.ours\n50000'

run tools/vm/run --kernel backports --amdgpu "$tmp/amdgpu.ko" -- true
check_match "an amdgpu for another kernel is refused" "$status $stderr" '^125 .*is for Linux 6.*guest runs'

run tools/vm/run --param no_such_parameter=1 -- true
check_match "a parameter that amdgpu lacks is refused" "$status ${stderr//$'\n'/ }" '^125 .*no_such_parameter'
tap_done
