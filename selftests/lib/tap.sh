# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034 # the variables are for the tests
# TAP for a test in bash. $tmp is a directory that lasts as long as the test.
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
tap_count=0 tap_failures=0 tap_skips=0 status=0 stdout='' stderr=''

note() {
	printf '%s\n' "$@" | sed 's/^/# /'
}

# check NAME COMMAND...
check() {
	local name=$1
	shift

	tap_count=$((tap_count + 1))
	if "$@"; then
		echo "ok $tap_count $name"
	else
		echo "not ok $tap_count $name"
		tap_failures=$((tap_failures + 1))
		return 1
	fi
}

# check_eq NAME GOT WANT
check_eq() {
	check "$1" test "$2" = "$3" || note "got:  $2" "want: $3"
}

# check_match NAME TEXT REGEX: some line of TEXT matches.
check_match() {
	check "$1" grep -Eq -e "$3" <<< "$2" || note "got:  $2" "want: /$3/"
}

# skip NAME WHY
skip() {
	tap_count=$((tap_count + 1))
	tap_skips=$((tap_skips + 1))
	echo "ok $tap_count $1 # SKIP $2"
}

# run COMMAND...: sets $status, $stdout and $stderr.
run() {
	status=0
	stdout=$("$@" 2> "$tmp/stderr") || status=$?
	stderr=$(< "$tmp/stderr")
}

tap_done() {
	echo "1..$tap_count"
	# kselftest's status for a skipped program
	[ "$tap_skips" != "$tap_count" ] || exit 4
	exit $((tap_failures != 0))
}
