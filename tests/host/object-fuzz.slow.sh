#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# libFuzzer on code objects and bundles. FUZZ_LIMIT is its option for when to stop.
. tests/lib/tap.sh
. tests/objects/objects.bash

corpus=$tmp/corpus
mkdir "$corpus"
compile "$corpus/linked" gfx942
compile "$corpus/unlinked" gfx1100 -c
version_2 "$corpus/v2"
many_kernels "$tmp/small" 1
bundle "$corpus/plain" "$tmp/small" "$tmp/small"
bundle "$corpus/packed" "$tmp/small" "$tmp/small" -compress
pack "$tmp/zlib" "$corpus/plain" zlib
cp "$tmp/zlib" "$corpus"
clang-19 -c -x c /dev/null -o "$tmp/host.o"
HOST=$tmp/host.o bundle "$corpus/sections" "$tmp/small" "$tmp/small"
llvm-objcopy-19 --add-section .hip_fatbin="$corpus/plain" "$tmp/host.o" "$corpus/program"
make -s O="$tmp" "$tmp"/{shaders/payloads/conv5x10,tests/objects/registers}.hsaco
cp "$tmp"/{shaders/payloads,tests/objects}/*.hsaco "$corpus"

# shellcheck disable=SC2016 # for make
read -ra libraries < <(make -s --eval 'libraries: ; @echo $(TOOL_CFLAGS) $(TOOL_LIBS)' libraries)
check 'the target builds' clang-19 -g -O1 -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all tests/fuzz/object.c tools/amdclean/object/*.c \
	tools/amdclean/{output/document,system/failure}.c "${libraries[@]}" -o "$tmp/fuzzer"

# A compressed bundle may claim 1 GiB. Here the answer to that is "no memory".
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64
run nice -n 19 "$tmp/fuzzer" -seed=1 "${FUZZ_LIMIT:--runs=50000}" -timeout=10 -rss_limit_mb=1024 \
	-close_fd_mask=1 -artifact_prefix="$O/" "$corpus"
check_eq 'no file breaks the reader or the loader' "$status" 0 || note "$(tail -n 60 <<< "$stderr")"
note "$(grep -w DONE <<< "$stderr")"

tap_done
