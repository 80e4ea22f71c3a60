#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --status and --prometheus, over the states that sysfs can show.
. tests/host/fake-host.bash
. tests/lib/tap.sh

isolation=$PCI/0000:05:00.0/enforce_isolation
metrics=$tmp/out/amdclean.prom
mkdir "$tmp/out"

# Usage: says NAME 'STATUS HEADLINE' 'VERDICT/CLEANER/REASON ...'
says() {
	run amdclean
	check_match "$1" "$status ${stdout%%$'\n'*}" "^$2"
	run amdclean --status --json
	check_eq "$1, in JSON" "$status $(jq -r \
		'[.partitions[] | "\(.verdict)/\(.cleaner)/\(.reason // "")"] | join(" ")' \
		<<< "$stdout")" "${2%% *} $3"
}

on_terminal() {
	env TERM=xterm NO_COLOR= "$@" script -qc amdclean /dev/null < /dev/null
}

new_host
run amdclean
check_match 'no GPU: cannot tell' "$status $stderr" '^2 .*no MI300'

add_gpu 05 2
run amdclean
check_match 'nothing cleans' "$status $stdout" \
	'^1 unprotected: renderD128 \(and 1 more\): the module is not .*(enable|autoinstall)'
echo 1 1 > "$isolation"
says 'isolation alone, on several XCCs' '1 unprotected: .*modprobe amdclean' \
	'unprotected/isolation/libdrm unprotected/isolation/libdrm'
echo 2 3 > "$isolation"
says 'isolation modes that only take turns' '1 unprotected: .*mode 2 does not clean' \
	'unprotected/none/isolation unprotected/none/isolation'

for firmware in 152 153; do
	new_host
	add_gpu 05 1 xccs=1 mec=$firmware
	echo 1 > "$isolation"
	case $firmware in
	152) says 'old firmware' '1 unprotected: .*firmware 152' unprotected/none/firmware ;;
	153) says 'the first firmware that cleans' '0 protected' protected/isolation/ ;;
	esac
done

new_host
add_gpu 05 8
echo 1 1 1 1 1 1 1 0 > "$isolation"
run amdclean
check_match 'the first partition does not speak for the rest' "$status $stdout" \
	'^1 unprotected: renderD135: '

new_host
add_gpu 05 1
echo 1 > "$isolation"
load_module audit
set_module renderD128 state=isolated
says 'an auditing module lets libdrm jobs in' '1 unprotected: .*mode=enforce' \
	unprotected/isolation/libdrm
load_module enforce
set_module renderD128 state=isolated
says 'the module leaves it to the isolation' '0 protected' protected/isolation/
mkdir -p /sys/module/amdgpu/parameters
echo 2 > /sys/module/amdgpu/parameters/sched_policy
says 'no hardware scheduler' '1 unprotected: .*sched_policy' unprotected/none/isolation
echo 2 > "$isolation"
set_module renderD128 state=shut
says 'the module refuses an isolation that does not clean' '1 shut: .*mode 2' shut/none/isolation

new_host
add_gpu 05 2
load_module enforce
echo 1 0 > "$isolation"
set_module renderD128 state=isolated
set_module renderD129 state=shut
says "a sibling's isolation" '1 shut: renderD129: .*enforce_isolation' \
	'protected/isolation/ shut/none/isolation'

new_host
add_gpu 05 2
load_module audit
says 'audit mode' '1 unprotected: .*mode=enforce' 'unprotected/module/audit unprotected/module/audit'
load_module enforce
for state in draining cleaning clean; do
	set_module renderD128 state=$state
	says "state $state" '0 protected' 'protected/module/ protected/module/'
done
set_module renderD129 state=shut reason=$'no "receipt"\e from XCC 3'
says 'a shut partition' '1 shut: renderD129: no "receipt"\\x1b from XCC 3.*--clean' \
	'protected/module/ shut/module/unproven'
run amdclean --device renderD128
check_eq 'the other one can be asked alone' "$status" 0
set_module renderD129 state=novel
says 'a state that the tool does not know' '1 shut' 'protected/module/ shut/module/unproven'
rm -r /sys/kernel/amdclean/renderD129
says 'a partition that the module does not list' '2 unknown: renderD129' \
	'protected/module/ unknown/none/module'

load_module enforce
set_module renderD129 state=held holders=3 holder_pid=4242 holder_uid=1001 cleans=7 refusals=2
check_match 'holder and counters' "$(amdclean)" \
	'renderD129 .* held +7 +0 +2  uid 1001, pid 4242 and 2 more'
check_eq 'holder and counters, in JSON' \
	"$(amdclean --json | jq -c '[.partitions[] | [.holder_uid, .cleans]]')" '[[null,1],[1001,7]]'

set_module renderD129 cleans=0
run amdclean --json
check_eq 'a holder from before the load' "$status $(jq -r .partitions[1].reason <<< "$stdout")" '1 earlier'
set_module renderD129 cleans=7

check_match 'colour on a terminal' "$(on_terminal)" $'^\e\\[1;32mprotected'
check_eq 'none with NO_COLOR' "$(on_terminal NO_COLOR=1 | tr -d '\r')" "$(amdclean)"
check_eq 'none in a pipe' "$(amdclean | grep -c $'\e')" 0

strace -o "$tmp/calls" -e trace=open,openat,ioctl,rename,renameat,renameat2 \
	amdclean --prometheus "$metrics" > /dev/null
check_eq 'no device is opened' "$(grep -c '"/dev/' "$tmp/calls")" 0
check_match 'the metrics file is only ever renamed into place' \
	"$(grep -F "\"$metrics\"" "$tmp/calls" | cut -c 1-6 | xargs)" '^rename$'
(umask 077 && amdclean --prometheus "$metrics" > /dev/null)
check_eq 'any user can read it' "$(stat -c %a "$metrics")" 644
check_eq 'a series for each partition' "$(grep -c '^amdclean_protected{.*} 1$' "$metrics")" 2
check 'with its counters' \
	grep -qxF 'amdclean_cleans_total{device="renderD129",pci="0000:05:00.0"} 7' "$metrics"
check 'and the time of the run' awk -v now="$EPOCHSECONDS" \
	'/^amdclean_last_run/ { fresh = now - $2 < 60 } END { exit !fresh }' "$metrics"

# Usage: keeps_metrics NAME CAUSE COMMAND...
keeps_metrics() {
	local before

	before=$(ls -Ail "$tmp/out" && cat "$metrics")
	run "${@:3}"
	check_match "$1: exit 2" "$status:$stdout:$stderr" "^2::amdclean: .*$2"
	check_eq "$1: the old file is intact" "$(ls -Ail "$tmp/out" && cat "$metrics")" "$before"
}

keeps_metrics 'a bad selector' nonsense amdclean --device nonsense --prometheus "$metrics"
keeps_metrics 'a bad selector for --verify' nonsense \
	amdclean --verify --device nonsense --prometheus "$metrics"
keeps_metrics 'no metrics for --list' 'goes with' amdclean --list --prometheus "$metrics"
keeps_metrics 'a missing directory' 'No such file' amdclean --prometheus "$tmp/out/no/file"
keeps_metrics 'the same, before a verification' 'No such file' \
	amdclean --verify --prometheus "$tmp/out/no/file"
keeps_metrics 'a directory' 'a directory' amdclean --prometheus "$tmp/out"
mkfifo "$tmp/out/fifo"
keeps_metrics 'a special file' 'special file' amdclean --prometheus "$tmp/out/fifo"
ln -s amdclean.prom "$tmp/out/link"
keeps_metrics 'a link' 'symbolic link' amdclean --prometheus "$tmp/out/link"

mount -t tmpfs -o size=4k full "$tmp/out"
echo old > "$metrics"
keeps_metrics 'a full disk' 'No space left' amdclean --prometheus "$metrics"
mount -o remount,bind,ro "$tmp/out"
keeps_metrics 'a read-only disk' 'Read-only' amdclean --prometheus "$metrics"
umount "$tmp/out"
run sh -c 'amdclean > /dev/full'
check_match 'a full stdout' "$status $stderr" '^2 .*No space left'

# An empty file is no render node, so the second partition is in real doubt.
new_host
add_gpu 05 2
exec {lock}< /dev/dri/renderD128
flock "$lock"
run amdclean --verify --prometheus "$metrics"
check_match '"busy" does not hide another doubt' "$status ${stdout//$'\n'/ }" \
	'^2 unknown: renderD129.*busy'
check_eq 'doubt is exported, and no bytes with it' \
	"$(grep -c '^amdclean_verdict{.*} 2$' "$metrics") $(grep -c '_bytes{' "$metrics")" '2 0'

tap_done
