#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# libFuzzer on receipts. FUZZ_LIMIT is its option for when to stop.
. tests/lib/tap.sh

check 'the target builds' clang-19 -g -O1 -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all -iquote tools/amdclean -iquote drivers/amdclean/core -iquote include \
	tests/fuzz/receipts.c tools/amdclean/verify/survey.c drivers/amdclean/core/*.c -o "$tmp/fuzzer"
mkdir "$tmp/corpus"
head -c 1024 /dev/zero > "$tmp/corpus/sound"
run nice -n 19 "$tmp/fuzzer" -seed=1 "${FUZZ_LIMIT:--runs=10000}" -max_len=2048 -len_control=0 \
	-artifact_prefix="$O/" "$tmp/corpus"
check_eq 'no receipt breaks the clean, or passes for more than it says' "$status" 0 ||
	note "$(tail -n 60 <<< "$stderr")"
note "$(grep -w DONE <<< "$stderr")"

tap_done
