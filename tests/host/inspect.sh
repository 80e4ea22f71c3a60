#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --inspect on sound files, against LLVM's own tools.
. tests/lib/tap.sh
. tests/objects/objects.bash

# query FILE FILTER
query() {
	"$O/amdclean" --inspect "$1" --json | jq -rc "$2"
}

# This and the next print a sorted line "KERNEL FIELD VALUE" for each fact of the metadata.
our_facts() {
	# shellcheck disable=SC2016 # for jq
	query "$1" '.objects[].kernels | to_entries[] | .key as $k | .value |
		"\($k) name \(.name)", "\($k) threads \(.leaves.threads)",
		(.metadata | to_entries[] | "\($k) \(.key) \(.value)"),
		(.arguments | to_entries[] | .key as $a | .value | to_entries[] |
			"\($k) argument\($a).\(.key) \(.value)")' | sort
}

llvm_facts() {
	llvm-readelf-19 --notes "$1" | tr -d "'" | awk '
	BEGIN {
		n = split(".name name Name name .max_flat_workgroup_size threads " \
			"MaxFlatWorkGroupSize threads .vgpr_count vgprs NumVGPRs vgprs " \
			".agpr_count agprs .sgpr_count sgprs NumSGPRs sgprs " \
			".group_segment_fixed_size lds GroupSegmentFixedSize lds " \
			".private_segment_fixed_size scratch PrivateSegmentFixedSize scratch " \
			".kernarg_segment_size kernarg KernargSegmentSize kernarg " \
			".wavefront_size wavefront_size WavefrontSize wavefront_size " \
			".offset offset .size size Size size .value_kind kind ValueKind kind " \
			".type_name type TypeName type", words)
		for (i = 1; i < n; i += 2)
			field[words[i] ":"] = words[i + 1]
		kernel = -1
	}
	/^  - / { kernel++; argument = -1; inside = 0 }
	/^    [^ ]/ { inside = 0 }
	/^      - / && $2 ~ /:$/ { argument++; inside = 1 }
	{ sub(/^ *- /, "") }
	kernel >= 0 && $1 in field { print kernel, (inside ? "argument" argument "." : "") field[$1], $2 }
	' | sort
}

for target in gfx803 gfx900 gfx90a gfx942 gfx1100; do
	for version in 4 5 6; do
		file=$tmp/$target-$version
		compile "$file" $target -mcode-object-version=$version 2> "$tmp/warnings"
		check_eq "$target, version $version: as llvm-readelf --notes" \
			"$(query "$file" '.objects[] | [.target, .code_object_version, (.kernels | length),
				(.kernels[].disagreements[])]') $(our_facts "$file")" \
			"[\"$target\",$version,5] $(llvm_facts "$file")"
	done
done
gfx90a=$tmp/gfx90a-5 gfx942=$tmp/gfx942-5
check_match 'that comparison has arguments in it' "$(llvm_facts "$gfx942")" '^1 argument3.offset 32$'

version_2 "$tmp/v2"
check_eq 'version 2: as llvm-readelf --notes' "$(our_facts "$tmp/v2" | grep -v offset)" \
	"$(llvm_facts "$tmp/v2")"
check_eq 'version 2: offsets follow from the alignments' \
	"$(query "$tmp/v2" '[.objects[].kernels[1].arguments[].offset]')" '[0,8,12,32]'
check_eq 'version 2: amd_kernel_code_t' \
	"$(query "$tmp/v2" '.objects[].kernels | [.[2].descriptor.lds, .[3].descriptor.scratch,
		.[4].descriptor.vgprs, .[4].descriptor.sgprs, .[].disagreements[]]')" '[4000,1204,104,80]'
poke "$tmp/v2" 48 '\0'
check_eq 'version 2: with no target in the header, that of its note' \
	"$(query "$tmp/v2" '.objects[] | [.target, .code_object_version]')" '["gfx803",2]'
isa=$(grep -abo AMDGPU "$tmp/v2" | sed 's/:.*//; q') names=
for version in 8:0 8:4 9:1 9:3 9:5 9:7 9:c; do
	poke "$tmp/v2" $((isa - 16)) "\x0${version%:*}\0\0\0\0\0\0\0\x0${version#*:}"
	names+=" $(query "$tmp/v2" '.objects[].target')"
done
check_eq 'version 2: steppings that are no names' "$names" \
	' gfx802 gfx803 gfx900 gfx902 gfx904 gfx906 gfx90c'

# For workgroups of 256 without LDS, the compiler's waves a SIMD are our waves a CU over four.
wrong=
targets=$(llvm-mc-19 -triple=amdgcn -mcpu=help < /dev/null 2>&1 | awk '/ gfx.* - Select/ { print $1 }')
for target in $targets; do
	compile "$tmp/one" "$target" -c -mcode-object-version=6 \
		-Rpass-analysis=kernel-resource-usage 2> "$tmp/remarks"
	[ "$(query "$tmp/one" '.objects[] | [.target, (.kernels[4] | .leaves.workgroups *
		64 / .descriptor.wavefront_size), .kernels[].disagreements[]] | join(" ")')" = \
		"$target $(awk '/Occupancy/ { waves = $(NF - 1) } END { print waves - waves % step }' \
			step=$((${#target} > 6 && ${target:3:1} == 1 ? 2 : 1)) "$tmp/remarks")" ] ||
		wrong+=" $target"
done
check_eq "all $(wc -w <<< "$targets") targets of LLVM: name, granules and occupancy" \
	"${targets:0:3}$wrong" gfx

compile "$tmp/wave64" gfx1100 -mwavefrontsize64
check_eq 'gfx1100 with 64 lanes' "$(query "$tmp/wave64" '.objects[].kernels[4] |
	[.descriptor.wavefront_size, .descriptor.vgprs, .disagreements[]]')" '[64,104]'
check_eq 'what a kernel leaves: 4 waves of 128 rows and 80 SGPRs, four times on a CU' \
	"$(query "$gfx942" '.objects[].kernels[4].leaves | [.workgroup[], .cu[]]')" \
	'[131072,1280,0,524288,5120,0]'
check_eq 'LDS counts in granules, and limits the workgroups' \
	"$(query "$gfx942" '.objects[].kernels[2].leaves | [.workgroup.lds, .workgroups]')" '[4096,16]'
for limit in gfx900:128:16 gfx900:64:40 gfx1010:64:32; do
	IFS=: read -r target threads groups <<< "$limit"
	echo "__attribute__((reqd_work_group_size($threads, 1, 1))) kernel void k(void) {}" > "$tmp/k.cl"
	SOURCE=$tmp/k.cl compile "$tmp/one" "$target"
	check_eq "barriers limit the groups of several waves: $limit" \
		"$(query "$tmp/one" '.objects[].kernels[].leaves.workgroups')" "$groups"
done
run "$O/amdclean" --inspect "$gfx942"
check_match 'text: the object' "$status $stdout" '^0 gfx942, code object version 5, 5 kernels$'
check_match 'text: both counts' "$stdout" '^  VGPRs +125 +128$'
check_match 'text: the state' "$stdout" 'CU holds 4 at once: 524288 bytes of VGPRs, 5120 of SGPRs'
check_match 'text: an argument' "$stdout" '^ +8 +4  by_value  float  factor$'

llvm-strip-19 "$gfx942" -o "$tmp/stripped"
check_eq 'a stripped object' "$(query "$tmp/stripped" .)" "$(query "$gfx942" .)"

# edited SED_SCRIPT: the sample, with its assembly changed.
compile "$tmp/sample.s" gfx942 -S
edited() {
	sed "$1" "$tmp/sample.s" | assemble "$tmp/edited"
}
for edit in 'vgprs .vgpr_count' 'agprs .agpr_count' 'sgprs .sgpr_count' \
	'lds .group_segment_fixed_size' 'scratch .private_segment_fixed_size' \
	'kernarg .kernarg_segment_size' 'wavefront_size .wavefront_size'; do
	edited "s/kernarg_size 0/kernarg_size 8/; s/kernarg_segment_size: 0/kernarg_segment_size: 8/
		s/${edit#* }: .*/${edit#* }: 256/"
	check_eq "metadata that is wrong on ${edit% *}" \
		"$(query "$tmp/edited" '[.objects[].kernels[].disagreements[]] | [length] + unique')" \
		"[5,\"${edit% *}\"]"
done
edited /amdhsa_kernarg_size/d
check_eq "a descriptor need not give the arguments' size" "$(query "$tmp/edited" \
	'.objects[].kernels[1] | [.descriptor.kernarg, .metadata.kernarg, .disagreements[]]')" '[0,64]'
edited 's/.sgpr_count: .*/.sgpr_count: 2/; s/.vgpr_count: .*/.vgpr_count: 256/'
run "$O/amdclean" --inspect "$tmp/edited"
check_match 'text: too few claimed' "$stdout" '^  SGPRs +2 +80  disagree$'
check_match 'text: says which counts' "$stdout" 'disagree; the hardware obeys the descriptor'
check_eq 'the state follows the descriptor' "$(query "$tmp/edited" '[.objects[].kernels[].leaves]')" \
	"$(query "$gfx942" '[.objects[].kernels[].leaves]')"
edited 's/.symbol: .*scale.kd/.symbol: other.kd/'
check_eq 'metadata without a descriptor, and the reverse' \
	"$(query "$tmp/edited" '[.objects[].kernels[] | select(.name == "scale") | .disagreements[]]')" \
	'["no_descriptor","no_metadata"]'

edited 's/.name: .*scale$/.name: AAAAAAAAAAAAAAAAAAAAAAAA/'
poke "$tmp/edited" "$(grep -abo AAAAAAAAAAAAAAAAAAAAAAAA "$tmp/edited" | cut -d : -f 1)" \
	'\e[2J"\n%s\0\xff\xc3\xb6\xe2\x80\xae\xc2\x9b'
name='\x1b[2J"\x0a%s\x00\xffö\xe2\x80\xae\xc2\x9bAAAAAAA'
check_eq 'a name stays text in JSON' "$(query "$tmp/edited" '.objects[].kernels[1].name')" "$name"
check 'and on a terminal' grep -qxF "kernel $name" <("$O/amdclean" --inspect "$tmp/edited")

# The same for an argument's name, type and kind, and for a bundle's entries.
LC_ALL=C sed 's/factor/\x1b"\nbad/g; s/float/\x1b"\nba/g; s/by_value/\x1b"\nbad__/g' "$gfx942" > "$tmp/odd"
bundle "$tmp/mixed" Makefile "$tmp/odd"
LC_ALL=C sed -i 's/hipv4/\x1b"\nba/g' "$tmp/mixed"
check_eq 'other names stay text in JSON' \
	"$(query "$tmp/mixed" '[.. | strings | select(startswith("\\x1b\"\\x0aba"))] | length')" 9
check_eq 'and on a terminal' "$("$O/amdclean" --inspect "$tmp/mixed" | grep -oF '\x1b"\x0aba' | wc -l)" 9

both=$(query "$gfx90a" '.objects[]'; query "$gfx942" '.objects[]')
check_bundle() {
	check_eq "$1" "$(query "$2" '.objects | sort_by(.target)[] | del(.id)')" "$both"
}
bundle "$tmp/plain" "$gfx90a" "$gfx942"
check_bundle 'an offload bundle' "$tmp/plain"
check_eq 'its entries are named' "$(query "$tmp/plain" '.objects[1].id')" \
	hipv4-amdgcn-amd-amdhsa--gfx942
bundle "$tmp/zstd" "$gfx90a" "$gfx942" -compress
check_bundle 'a compressed bundle' "$tmp/zstd"
pack "$tmp/wide" "$tmp/plain" zlib
check_bundle 'one of version 3, with zlib' "$tmp/wide"
{ printf 'CCOB\1\0\0\0'; tail -c +17 "$tmp/wide" | head -c 4; tail -c +25 "$tmp/wide"; } > "$tmp/zlib"
check_bundle 'one of version 1' "$tmp/zlib"

clang-19 -c -x c /dev/null -o "$tmp/host.o"
HOST=$tmp/host.o bundle "$tmp/sections" "$gfx90a" "$gfx942"
check_bundle "a host's object file with a section for each target" "$tmp/sections"
cat "$tmp/zstd" <(head -c 77 /dev/zero) "$tmp/plain" "$tmp/zlib" > "$tmp/fat"
llvm-objcopy-19 --add-section .hip_fatbin="$tmp/fat" "$tmp/host.o" "$tmp/program"
check_eq 'a HIP program with three bundles' "$(query "$tmp/program" '[.objects[].kernels | length]')" \
	'[5,5,5,5,5,5]'
cat > "$tmp/k.hip" << 'END'
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" __attribute__((global)) void k() {}
END
clang-19 -nogpulib -nogpuinc --offload-arch=gfx942:xnack+ --offload-compress -c "$tmp/k.hip" -o "$tmp/hip.o"
check_eq 'what clang makes of HIP' "$(query "$tmp/hip.o" '.objects[] | [.target, .kernels[].name]')" \
	'["gfx942","k"]'
compile "$tmp/bitcode" gfx90a -emit-llvm -c
bundle "$tmp/mixed" "$tmp/bitcode" "$gfx942"
check_eq 'bitcode in a bundle is reported as skipped' \
	"$(query "$tmp/mixed" '[.objects[] | .skipped // .target]')" '["not an ELF file","gfx942"]'

# Before the kernels, an unknown key with a value in each format that MessagePack has.
{
	echo '.byte 0x82, 0xa1, 0x78, 0xdc, 0, 36, 1, 0xff, 0x81, 1, 2, 0x91, 1, 0xa1, 1, 0xc0, 0xc2, 0xc3'
	for format in c4:1:1 c5:2:1 c6:4:1 c7:1:2 c8:2:2 c9:4:2 d9:1:1 da:2:1 db:4:1 dc:2:1 dd:4:1 de:2:2 df:4:2; do
		IFS=: read -r first digits bytes <<< "$format"
		printf '.byte 0x%s\n.zero %d\n.fill %d, 1, 1\n' "$first" $((digits - 1)) $((1 + bytes))
	done
	printf '.byte 0x%s\n.fill %d, 1, 1\n' ca 4 cb 8 cc 1 cd 2 ce 4 cf 8 d0 1 d1 2 d2 4 d3 8 d4 2 d5 3 d6 5 d7 9 d8 17
	printf '%s\n' '.ascii "\256amdhsa.kernels\221\201\245.name\241k"'
} | metadata_note | assemble "$tmp/formats"
check_eq 'unknown metadata is passed over' "$(query "$tmp/formats" '.objects[].kernels[].name')" k

many_kernels "$tmp/many" 300
check_eq 'the object of the bench' "$(our_facts "$tmp/many")" "$(llvm_facts "$tmp/many")"

tap_done
