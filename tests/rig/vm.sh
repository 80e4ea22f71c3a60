#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What tools/vm/run promises of the guest.
. tests/lib/rig.sh

mkdir "$tmp/dir"
echo secret > "$tmp/private file"
echo inside > "$tmp/dir/file"
printf '#!/bin/sh\necho ran\n' > "$tmp/script"
chmod 600 "$tmp/private file"
chmod 755 "$tmp/script" "$tmp/dir"

rig --gpus 2 --sim mec=152 --file "$tmp/private file" --file "$tmp/script" --file "$tmp/dir" -- '
	step modes stat -c "%a %n" "private file" script dir
	step user setpriv --reuid=outsider --regid=outsider --init-groups sh -c "./script && ls dir"
	step gpus sh -c "ls -d /sys/bus/pci/drivers/amdgpu/0000:* | wc -l"
	step nodes stat -c "%G %a" /dev/kfd /dev/dri/renderD136
	step param cat /sys/module/amdgpu/parameters/lockup_timeout
	step mec grep "^MEC f" /sys/kernel/debug/dri/0/amdgpu_firmware_info
	step network ls /sys/class/net
	step checkout touch /src/written
	step marked simctl -g 1 mark hello
	step refused simctl set no_such_option=1
	step clock date +%s
	step random od -An -N16 -tx1 /dev/urandom
	echo left > /etc/leftover
	sleep 1000 &
	printf "out\n\001no newline"
	echo one > /dev/stderr
	echo two > /dev/stderr
	exit 42'
check_eq "the status is the command's, though it left a process" "$status" 42
check_eq "stdout is the command's alone" "$stdout" $'out\n\001no newline'
check_eq "stderr is the command's" "$(grep -v '^rig: making' <<< "$stderr")" $'one\ntwo'
step modes
check_eq "files keep their modes" "$stdout" $'600 private file\n755 script\n755 dir'
step user
check_eq "any user can read the working directory" "$stdout" $'ran\nfile'
step gpus
check_eq "amdgpu drives two GPUs" "$stdout" 2
step nodes
check_eq "the nodes belong to the render group" "$stdout" $'render 660\nrender 660'
step param
check_eq "amdgpu has its parameters" "$stdout" 60000
step mec
check_match "--sim reaches the firmware" "$stdout" 'firmware version: 0x00000098'
step network
check_eq "there is no network" "$stdout" lo
step checkout
check_match "the checkout is read-only" "$stderr" Read-only
step marked 1
check_eq "simctl reaches the GPU that it names" "$audit" "mi300x: mark hello"
step marked 0
check_eq "and no other" "$audit" ""
step refused
check_eq "simctl fails on a bad option" "$status" 1
step clock
check "the clock is today's, not the snapshot's" test "$((EPOCHSECONDS - stdout))" -lt 120
step random
random=$stdout

rig --gpus 0 -- 'step random od -An -N16 -tx1 /dev/urandom; ls /etc/leftover /dev/dri/render* 2> /dev/null'
check_eq "the next guest has neither those changes nor, if so asked, a GPU" "$status $stdout" "2 "
step random
check "guests of one snapshot draw different random numbers" test "$stdout" != "$random"

run tools/vm/run --gpus 0 -- 'echo "<4>WARNING: CPU: 0 PID: 1 at test" > /dev/kmsg; echo done'
check_eq "a kernel warning fails a command that succeeds" "$status $stdout" "123 done"
check_match "and is shown" "$stderr" 'WARNING: CPU: 0 PID: 1 at test'
run tools/vm/run --gpus 0 -- 'echo c > /proc/sysrq-trigger'
check_eq "a panic fails the run" "$status" 123
run tools/vm/run --gpus 0 -- 'reboot -f'
check_eq "a guest that never reports is a failure of the rig" "$status" 125
run tools/vm/run --gpus 0 --timeout 1 -- 'sleep 1000'
check_eq "a command that overruns is stopped" "$status" 124

descendants() {
	local child

	for child in $(pgrep -P "$1"); do
		echo "$child"
		descendants "$child"
	done
}

alive() {
	ps -o stat=,comm= -p "$1" | grep -v '^Z'
}

mkdir "$tmp/tmp"
mkfifo "$tmp/output"
for signal in INT TERM KILL; do
	TMPDIR=$tmp/tmp env --default-signal tools/vm/run -- 'echo up; sleep 1000' > "$tmp/output" &
	runner=$!
	read -r _ < "$tmp/output"
	family=$(descendants $runner | paste -sd ,)
	check_match "output arrives while QEMU runs" "$(alive "$family")" qemu-system
	kill -$signal $runner
	wait $runner 2> /dev/null
	check_eq "SIG$signal shows in the status" $? $((128 + $(kill -l $signal)))
	for _ in {1..100}; do
		[ -n "$(alive "$family")" ] || break
		sleep 0.1
	done
	check_eq "SIG$signal leaves no process" "$(alive "$family")" ""
	check_eq "SIG$signal leaves no file" "$(ls "$tmp/tmp")" ""
done
tap_done
