#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# libFuzzer on the device selectors. FUZZ_LIMIT is its option for when to stop.
. tests/host/fake-host.bash
. tests/lib/tap.sh

new_host
add_gpu 05 4
add_gpu c5 2 domain=0x10000 uuid_step=1
add_gpu 03 1 target=90010
mkdir "$tmp/corpus"
for name in renderD128 /dev/dri/renderD137 05:00.2,10000:c5:00.0 'GPU-5eed000000000005 0' 0x5eed0001000000c5; do
	printf %s "$name" > "$(mktemp -p "$tmp/corpus")"
done

check 'the target builds' clang-19 -g -O1 -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all -iquote tools/amdclean -iquote drivers/amdclean/core \
	tests/fuzz/select.c tools/amdclean/{device/{select,topology},system/{sysfs,failure}}.c -o "$tmp/fuzzer"
run "$tmp/fuzzer" -seed=1 "${FUZZ_LIMIT:--runs=100000}" -max_len=600 \
	-artifact_prefix="$O/" "$tmp/corpus"
check 'no list breaks a selector' test "$status" = 0 || note "$stderr"
note "$(grep -w DONE <<< "$stderr")"

tap_done
