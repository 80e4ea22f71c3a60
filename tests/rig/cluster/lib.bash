# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034 # the variables are for the tests
. tests/lib/rig.sh

# The slow tests share one Debian root with an operator's tools, so the host gets no daemons.
with_packages=()
for package in debhelper dh-dkms dkms lintian rpm systemd promtool munge slurm{ctld,d,-client}; do
	with_packages+=(--package "$package")
done

# Usage: shows NAME STEP 'STATUS OUTPUT'
# The last is a regular expression, for all of the step's output as one line.
shows() {
	step "$2"
	check_match "$1" "$status $(tr '\n' ' ' <<< "$stdout$stderr")" "^$3"
}

# Usage: passes_in_root NAME DIRECTORY COMMAND
# Runs it on the host, at full speed, with DIRECTORY as the working directory.
passes_in_root() {
	run tools/vm/enter "${with_packages[@]}" --share "$2" -- sh -ec "cd /job; $3"
	check "$1" test "$status" = 0 || note "$stdout" "$stderr"
}
