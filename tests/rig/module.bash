# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2034 # the variables are for the tests
# What the module's rig tests share.
# shellcheck source=tests/lib/rig.sh
. tests/lib/rig.sh

MODES=${MODES:-SPX CPX}

# Put this before a guest's command.
PRELUDE=". /src/tests/rig/module-guest.bash"

# Sets $starts and $leaked: how often a process in $audit took a partition from another, and the
# foreign cells that it found then. The cleaner, known by its shapes, is meant to find some.
audit_tenants() {
	read -r starts leaked < <(awk '
		$2 == "dispatch" && / vgprs=(184 sgprs=112|8 sgprs=80 lds=0$)/ { cleaner[$3] }
		$2 == "start" || $2 == "resume" { count[$3]++; cells[$3] += substr($6, 8) }
		END {
			for (process in count)
				if (!(process in cleaner)) {
					starts += count[process]
					leaked += cells[process]
				}
			print starts + 0, leaked + 0
		}' <<< "$audit")
}

# check_step LABEL NAME [STATUS]
check_step() {
	step "$2"
	check "$1" test "$status" = "${3:-0}" || note "status $status" "$stdout" "$stderr"
}

# check_no_leak LABEL LEAST_STARTS
check_no_leak() {
	audit_tenants
	check "$1: the audit sees $2 processes or more" test "$starts" -ge "$2" || note "$starts"
	check_eq "$1: leaked cells" "$leaked" 0
}

# check_memory LABEL BEFORE AFTER SLACK_KIB
# BEFORE and AFTER name steps that ran memory_in_use.
check_memory() {
	local before after

	step "$2"
	read -ra before <<< "$stdout"
	step "$3"
	read -ra after <<< "$stdout"
	note "$1: KiB of buffers, slab and vmalloc: ${before[*]}, then ${after[*]}"
	check_eq "$1: no GPU buffer is left" "${after[0]}" "${before[0]:-none}"
	check "$1: kernel memory is flat" test $((after[1] + after[2] - before[1] - before[2])) -lt "$4"
}
