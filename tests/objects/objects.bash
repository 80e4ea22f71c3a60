# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# Makes code objects and bundles, for the tests of --inspect, its fuzzer and its bench.

# compile OUTPUT TARGET [CLANG_OPTION]...: of sample.cl, or $SOURCE.
compile() {
	clang-19 -target amdgcn-amd-amdhsa -nogpulib -O2 -cl-kernel-arg-info -o "$1" -mcpu="$2" \
		"${@:3}" "${SOURCE:-tests/objects/sample.cl}"
}

# assemble OUTPUT < SOURCE
assemble() {
	llvm-mc-19 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj -o "$1"
}

version_2() {
	yaml2obj-19 tests/objects/sample-v2.yaml -o "$1"
}

# bundle OUTPUT GFX90A_FILE GFX942_FILE [BUNDLER_OPTION]...
bundle() {
	local hip=hipv4-amdgcn-amd-amdhsa-

	clang-offload-bundler-19 -type=o -output="$1" -input="${HOST:-/dev/null}" -input="$2" \
		-input="$3" -targets="host-x86_64-unknown-linux-gnu,$hip-gfx90a,$hip-gfx942" "${@:4}"
}

# pack OUTPUT FILE zlib|zstd: a compressed bundle of version 3. The stream comes out of a compressed
# section, whose header ends as that bundle's does: with the plain size and eight more bytes.
pack() {
	clang-19 -c -x c /dev/null -o "$1.o"
	llvm-objcopy-19 --add-section .debug_x="$2" "$1.o"
	llvm-objcopy-19 --compress-debug-sections="$3" "$1.o"
	llvm-objcopy-19 --dump-section .debug_x="$1.section" "$1.o"
	{ printf 'CCOB\3\0\0\0\0\0\0\0\0\0\0\0'; tail -c +9 "$1.section"; } > "$1"
	[ "$3" = zlib ] || poke "$1" 6 '\1'
}

# poke FILE OFFSET BYTES, in printf's notation
poke() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# metadata_note [OWNER TYPE] < DIRECTIVES: wraps raw MessagePack, or else YAML, in a note.
# shellcheck disable=SC2120 # inspect-refusals.sh passes them
metadata_note() {
	local owner=${1:-AMDGPU}

	printf '%s\n' '.section .note, "a", @note' '.p2align 2' \
		".long $((${#owner} + 1)), 2f - 1f, ${2:-32}" ".asciz \"$owner\"" '.p2align 2' 1:
	cat
	printf '2:\n.p2align 2\n'
}

# many_kernels OUTPUT COUNT: each with 20 arguments, which is usual with the hidden ones.
many_kernels() {
	awk -v count="$2" '
	function text(s) { return sprintf("\\%o%s", 160 + length(s), s) }
	function pair(key, n) { return text(key) sprintf("\\315\\%03o\\%03o", n / 256, n % 256) }
	BEGIN {
		for (i = 0; i < 20; i++)
			arguments = arguments "\\204" text(".name") text("argument_" i) \
				pair(".offset", 8 * i) pair(".size", 8) \
				text(".value_kind") text("global_buffer")
		print ".macro kernel name"
		print ".ascii \"\\211" text(".name") "\\254\\name" text(".symbol") "\\257\\name\\().kd\""
		print ".ascii \"" text(".args") "\\334\\000\\024" arguments pair(".vgpr_count", 8) \
			pair(".sgpr_count", 16) pair(".kernarg_segment_size", 160) \
			pair(".group_segment_fixed_size", 0) pair(".wavefront_size", 64) \
			pair(".max_flat_workgroup_size", 256) "\""
		print ".pushsection .rodata\n.globl \\name\\().kd\n.type \\name\\().kd, @object"
		print "\\name\\().kd: .long 0, 0, 160\n.zero 52\n.popsection\n.endm"
		print ".ascii \"\\201" text("amdhsa.kernels") "\\335\""
		print ".byte 0,", int(count / 65536) ",", int(count / 256) % 256 ",", count % 256
		for (i = 0; i < count; i++)
			printf "kernel k%011d\n", i
	}' | metadata_note | assemble "$1"
}
