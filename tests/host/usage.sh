#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Bad command lines, and good ones as people type them, on a host with no GPU.
. tests/lib/tap.sh

# With an empty /sys, whatever this machine has.
amdclean() {
	unshare -rm sh -c 'mount -t tmpfs none /sys && exec "$@"' - "$O/amdclean" "$@"
}

# fails REASON MESSAGE WORD...
fails() {
	local reason=$1 message=$2
	shift 2

	run amdclean --json "$@"
	check_eq "${*@Q}: $reason" "$status $(jq -r '.verdict + " " + .reason' <<< "$stdout")" "2 unknown $reason"
	check_match "${*@Q}: the cause is named" "$stderr" "^amdclean: .*$message"
}

fails usage 'unknown option "--frobnicate"' --frobnicate
fails usage 'unexpected "verify": commands start with --' verify
fails usage 'exclude each other' --verify --clean
fails usage 'goes with --verify only' --clean --cleaner direct
fails usage 'unknown cleaner "ours"' --verify --cleaner ours
fails usage '--cleaner needs a value' --verify --cleaner
fails usage '--device is empty' --verify --device ' , '
fails usage 'no program after --' --verify --
for seconds in 0 -1 nan 1e99 5m 2,5 ''; do
	fails usage 'bad time-out' --verify --timeout "$seconds"
done
fails usage '"\\x1b\[2J\\x0ax"' --verify --cleaner $'\e[2J\nx'
fails payload 'cannot run "no-such-program"' --verify -- no-such-program

for command in --list --clean --verify --bench --report; do
	fails no-gpu 'no MI300 found' $command
done
fails no-gpu 'no MI300 found' --verify --cleaner ' Direct ' --timeout ' 2.5 s'

run amdclean --verify --help
check_eq "--help outranks a command" "$status ${stdout:0:15}" "0 Usage: amdclean"
amdclean --version > /dev/full 2> "$tmp/stderr"
check_eq "a full disk is no success" $? 2
tap_done
