#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --inspect on bad files, and past each of its limits.
. tests/lib/tap.sh
. tests/objects/objects.bash

# Five seconds of CPU and 128 MiB, not counting the mapped file. ASan cannot live under such a cap.
# shellcheck disable=SC2317 # called by run
capped() (
	ulimit -t 5
	[[ $(ldd "$O/amdclean") = *libasan* ]] || ulimit -d 131072
	exec "$O/amdclean" "$@"
)

# refused NAME FILE CAUSE
refused() {
	run capped --inspect "$2"
	check_match "$1" "$status [$stdout] $stderr" "^2 \[\] amdclean: cannot inspect .*$3"
}

# changed FILE OFFSET BYTES: makes $tmp/bad.
changed() {
	cp "$1" "$tmp/bad"
	poke "$tmp/bad" "$2" "$3"
}

# with_metadata DIRECTIVE...: likewise.
with_metadata() {
	printf '%s\n' "$@" | metadata_note | assemble "$tmp/bad"
}

# with_yaml DIRECTIVE...: likewise, of version 2.
with_yaml() {
	printf '%s\n' "$@" | metadata_note AMD 10 | assemble "$tmp/bad"
	poke "$tmp/bad" 8 '\0'
}

good=$tmp/good
compile "$good" gfx942
bundle "$tmp/plain" "$good" "$good"
bundle "$tmp/packed" "$good" "$good" -compress
version_2 "$tmp/v2"
run capped --inspect "$tmp/packed"
check_eq 'a sound file passes under the cap' "$status" 0

: > "$tmp/empty"
mkfifo "$tmp/fifo"
refused 'a missing file' "$tmp/missing" 'No such file'
refused 'an empty file' "$tmp/empty" 'is empty'
refused 'a directory' "$tmp" 'is a directory'
refused 'a FIFO' "$tmp/fifo" 'not a regular file'
refused 'an endless device' /dev/zero 'not a regular file'
refused 'text' Makefile 'not an ELF file'
refused "a host's program" "$O/amdclean" 'no code object'
refused 'a name with an escape' $'\e[2J' '\\x1b\[2J'
run capped --inspect "$tmp/empty" --json
check_eq 'in JSON' "$status $(jq -r '"\(.verdict) \(.reason)"' <<< "$stdout")" '2 unknown file'
run capped --inspect
check_match 'no file' "$status $stderr" '^2 .*needs a value'
run capped --inspect "$good" --inspect "$good"
check_match 'two files' "$status $stderr" '^2 .*takes one file'

for file in good plain packed v2; do
	size=$(stat -c %s "$tmp/$file") missed=
	for length in 25 31 63 64 $(seq 100 $((size / 20)) $((size - 1))) $((size - 1)); do
		head -c "$length" "$tmp/$file" > "$tmp/bad"
		run capped --inspect "$tmp/bad"
		[[ "$status [$stdout] $stderr" = '2 [] '*truncated* ]] || missed+=" $length"
	done
	check_eq "$file, cut at any length, is called truncated" "$missed" ''
done

changed "$good" 4 '\1'
refused 'a 32-bit file' "$tmp/bad" 'not a 64-bit'
changed "$good" 7 A
refused 'an object for a graphics driver' "$tmp/bad" 'not for amdhsa'
changed "$good" 8 '\5'
refused 'a later version' "$tmp/bad" 'version 7'
changed "$tmp/v2" $(($(grep -abo AMDGPU "$tmp/v2" | sed 's/:.*//; q') - 44)) '\1'
refused 'version 1, which only its note tells from 2' "$tmp/bad" 'version 1;'
changed "$good" 48 '\xee'
refused 'an unknown target' "$tmp/bad" 'number 0xee'
changed "$good" $(($(grep -abo AMDGPU "$good" | sed 's/:.*//; q') - 5)) '\x7f'
refused 'a note that is too long' "$tmp/bad" 'note runs past'
printf '.rodata\nshort.kd: .zero 63\n' | assemble "$tmp/bad"
refused 'a short descriptor' "$tmp/bad" 'descriptor of short is not in its section'
printf '.rodata\nAAAA.kd: .zero 63\n' | assemble "$tmp/bad"
sed -i 's/AAAA/\x1b[2J/' "$tmp/bad"
refused 'a name stays text in an error' "$tmp/bad" 'descriptor of \\x1b\[2J is not'
changed "$tmp/packed" 40 'garbage garbage'
refused 'a damaged stream' "$tmp/bad" 'does not unpack'
head -c 2000 "$good" > "$tmp/half"
bundle "$tmp/bad" "$good" "$tmp/half"
refused 'a bundle whose second entry is damaged' "$tmp/bad" 'gfx942: truncated'

kernels='.ascii "\201\256amdhsa.kernels"' named='.ascii "\221\202\245.name\241k"'
with_metadata "$kernels" '.byte 0x91, 0xc1'
refused 'no MessagePack' "$tmp/bad" 'not MessagePack'
with_metadata "$kernels" '.fill 1000, 1, 0x91' '.byte 0'
refused 'deep MessagePack' "$tmp/bad" 'nested too deeply'
with_metadata "$kernels" '.byte 0x91, 0xdd, 0xff, 0xff, 0xff, 0xff'
refused 'a list of four billion' "$tmp/bad" 'it ends early'
with_metadata "$kernels" "$named" '.ascii "\253.vgpr_count\377"'
refused 'a negative count' "$tmp/bad" 'vgpr_count is no 32-bit count'
with_yaml '.ascii "---\nA: &a [*a]"'
refused 'YAML with an alias' "$tmp/bad" aliases
with_yaml '.ascii "---\nA: "' ".fill 40, 1, '['" ".fill 40, 1, ']'"
refused 'deep YAML' "$tmp/bad" 'too deep'
with_yaml "$(seq -f '.ascii "%%TAG !%.0f! x\n"' 100000)" '.ascii "---\nA: 1"'
refused 'YAML with directives, which take quadratic time' "$tmp/bad" 'does not start with ---'

cp "$good" "$tmp/bad"
truncate -s $((8192 * 1048576 + 1)) "$tmp/bad"
refused 'limit: the file' "$tmp/bad" 'larger than 8192 MiB'
changed "$good" 60 '\0\0'
poke "$tmp/bad" $(($(od -An -j40 -N8 -tu8 "$good") + 32)) '\x41\x42\x0f'
refused 'limit: sections' "$tmp/bad" 'more than 1000000 sections'
changed "$tmp/plain" 24 '\x01\x10'
refused 'limit: entries of a bundle' "$tmp/bad" 'more than 4096 entries'
seq -f '.section __CLANG_OFFLOAD_BUNDLE__%.0f' 4097 | llvm-mc-19 -filetype=obj -o "$tmp/bad"
refused 'limit: entries that are sections' "$tmp/bad" 'more than 4096 entries'
changed "$tmp/packed" 12 '\1\0\0\x40'
refused 'limit: an unpacked bundle' "$tmp/bad" 'more than 1024 MiB'
cp "$tmp/plain" "$tmp/padded"
truncate -s 32M "$tmp/padded"
pack "$tmp/small" "$tmp/padded" zstd
for _ in {1..40}; do cat "$tmp/small"; done > "$tmp/bad"
refused 'limit: all unpacked bundles' "$tmp/bad" '256 times its size'
with_metadata "$kernels" '.byte 0xdd, 0, 0x03, 0xd0, 0x91'
refused 'limit: kernels in the metadata' "$tmp/bad" 'more than 250000 kernels'
{ echo .rodata; seq -f 'k%.0f.kd:' 250001; echo .zero 64; } | assemble "$tmp/bad"
refused 'limit: descriptors' "$tmp/bad" 'more than 250000 kernels'
with_metadata "$kernels" "$named" '.ascii "\245.args\334\020\001"' '.fill 4097, 1, 0x80'
refused 'limit: arguments' "$tmp/bad" 'more than 4096 arguments'
with_metadata "$kernels" '.ascii "\221\201\245.name\333\0\1\0\1"' '.fill 65537, 1, 0x41'
refused 'limit: a name in the metadata' "$tmp/bad" 'longer than 65536'
printf '.rodata\nk%065533d.kd: .zero 64\n' 0 | assemble "$tmp/bad"
refused 'limit: the name of a symbol' "$tmp/bad" 'longer than 65536'
changed "$tmp/plain" 48 '\1\0\1'
truncate -s 1M "$tmp/bad"
refused 'limit: the name of an entry' "$tmp/bad" 'longer than 65536'
printf '.section __CLANG_OFFLOAD_BUNDLE__%065537d\n' 0 | llvm-mc-19 -filetype=obj -o "$tmp/bad"
refused 'limit: that of its section' "$tmp/bad" 'longer than 65536'
with_yaml '.ascii "---\nA: \""' '.fill 3000000, 1, 0x41'
refused 'limit: a value in YAML, before its end is reached' "$tmp/bad" 'larger than 1 MiB'
with_metadata "$kernels" '.byte 0x91, 0xdd, 0, 0x20, 0, 0' '.zero 0x200000'
refused "limit: one kernel's metadata" "$tmp/bad" 'larger than 1 MiB'

# A sparse file, in which the note and its section have grown by 256 MiB.
with_metadata '.long 0'
read -r index offset < <(llvm-readelf-19 -S "$tmp/bad" | tr -d '[]' | awk '$2 == ".note" { print $1, $5 }')
poke "$tmp/bad" $((0x$offset + 7)) '\x10'
poke "$tmp/bad" $(($(od -An -j40 -N8 -tu8 "$tmp/bad") + 64 * index + 35)) '\x10'
truncate -s 257M "$tmp/bad"
refused 'limit: all metadata' "$tmp/bad" 'more than 256 MiB of metadata'

{ echo .rodata; seq -f 'k%.0f.kd:' 250000; echo .zero 64; } | assemble "$tmp/most"
check_eq 'the most kernels pass under the cap' "$(capped --inspect "$tmp/most" | grep -c ^kernel)" 250000

tap_done
