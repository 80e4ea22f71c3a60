# SPDX-License-Identifier: GPL-2.0 OR MIT
# Checks on one wave, whose starting state run-wave.c describes. In CODE, ";" ends an instruction.
. tests/lib/tap.sh

# run_wave CODE [QUERY]...
run_wave() {
	local code=$1
	shift

	printf '%s\n' "${code//;/$'\n'}" s_endpgm |
		"llvm-mc${LLVM_SUFFIX--19}" -triple=amdgcn -mcpu=gfx942 -filetype=obj -o "$tmp/o" || exit
	"llvm-objcopy${LLVM_SUFFIX--19}" -O binary -j .text "$tmp/o" "$tmp/code" || exit
	run "$O/tests/isa/run-wave" "$tmp/code" "$@"
}

# gives NAME CODE [QUERY=VALUE]...
gives() {
	local name=$1 code=$2
	shift 2

	run_wave "$code" "${@%=*}"
	check_eq "$name" "$status $stdout$stderr" "0 $*"
}

# stops NAME CODE REGEX
stops() {
	run_wave "$2"
	check_match "$1" "$status $stderr" "^70 pc 0x[0-9a-f]+: .*$3"
}
