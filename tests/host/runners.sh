#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# tests/run counts honestly, and tools/vm/run refuses bad usage before it boots.
. tests/lib/tap.sh

# judged NAME SCRIPT STATUS LAST_LINE
judged() {
	printf '#!/bin/bash\n%s\n' "$2" > "$tmp/test"
	chmod +x "$tmp/test"
	O=$tmp TEST_TIMEOUT=${limit:-60} run tests/run "$tmp/test"
	check_eq "$1" "$status: ${stdout##*$'\n'}" "$3: $4"
}

tap='. tests/lib/tap.sh'
judged "passes are counted" "$tap; check a true; check_eq b 1 1; tap_done" 0 "2 passed, 0 failed"
judged "failures are counted" "$tap; check a false; check_eq b 1 2; check_match c x y; tap_done" \
	1 "0 passed, 3 failed"
judged "a skip fails" "$tap; check a true; skip b why; tap_done" 1 "1 passed, 1 failed"
judged "no plan fails" "echo ok 1" 1 "1 passed, 1 failed"
judged "an unfinished plan fails" "echo 1..2; echo ok 1" 1 "1 passed, 1 failed"
judged "an empty plan fails" "echo 1..0" 1 "0 passed, 1 failed"
judged "a bad exit status fails" "echo 1..1; echo ok 1; exit 1" 1 "1 passed, 1 failed"
limit=0.2 judged "a hang fails" "exec sleep 60" 1 "0 passed, 1 failed"

selftests() {
	judged "$1" ". tests/lib/rig.sh; check_selftests x '$2'; tap_done" "${@:3}"
}

selftests "a selftest's cases are counted" $'1..1\n# ok 1 a\nok 1 p' 0 "3 passed, 0 failed"
selftests "a selftest's skipped case fails" $'1..1\n# ok 1 a # SKIP\nok 1 p' 1 "2 passed, 1 failed"
selftests "a failed selftest fails" $'1..1\nnot ok 1 p # exit=1' 1 "1 passed, 1 failed"
selftests "a selftest that never ends fails" $'1..2\nok 1 p' 1 "1 passed, 1 failed"

# refused MESSAGE ARGUMENT...
refused() {
	run tools/vm/run "${@:2}"
	check_match "run refuses: ${*:2}" "$status $stdout$stderr" "^125 .*$1"
}

refused 'no command'
refused 'no command' --gpus 1 --
refused 'follows --' true
refused 'unknown option --gpu' --gpu 1 -- true
refused 'from 0 to 8' --gpus 9 -- true
refused 'stable, backports' --kernel sid -- true
refused 'KEY=VALUE' --param 'a=1 b=2' -- true
refused 'KEY=VALUE' --sim seed -- true
refused 'seconds' --timeout soon -- true
refused "package's name" --package 'a;b' -- true
refused 'cannot read' --file /nonexistent -- true
refused 'not a file' --amdgpu /nonexistent -- true
refused 'not an uncompressed amdgpu.ko' --amdgpu "$O/mi300x" -- true
refused 'no_such_option' --sim no_such_option=1 -- true
refused 'cleaner=/nonexistent: No such file' --sim cleaner=/nonexistent -- true

install -D /dev/null "$tmp/linux/arch/x86/boot/bzImage"
cat selftests/config tools/vm/kernel.config > "$tmp/config"
# refused_kernel MESSAGE SED_SCRIPT: the script edits a sound configuration.
refused_kernel() {
	sed "$2" "$tmp/config" > "$tmp/linux/.config"
	refused "$1" --kernel "$tmp/linux" -- true
}

refused_kernel 'lacks CONFIG_KPROBES CONFIG_9P_FS$' '/_KPROBES\|9P_FS/d'
refused_kernel 'amdgpu must be a module' s/=m/=y/
refused_kernel 'run make modules' s/9P_FS=y/9P_FS=m/

mkdir -p "$tmp/root"/{own-old,own-old.snapshot-1,own-used,kernel-old-debian,tree}
touch -d '2 hours ago' "$tmp/root"/*
(
	. tools/vm/lib.sh
	. tools/vm/kernel.sh
	root=$tmp/root
	cached "$root/own-used" nothing false
	expire_own_kernels
)
check_eq "unused kernels of the user's expire" "$(cd "$tmp/root" && echo *)" 'kernel-old-debian own-used tree'

# With an empty cache the runner starts on the Debian root; a stand-in for mmdebstrap holds it there.
mkdir "$tmp/bin" "$tmp/tmp"
mkfifo "$tmp/started"
printf '#!/bin/sh\nexec sleep 600 3> %s\n' "$tmp/started" > "$tmp/bin/mmdebstrap"
chmod +x "$tmp/bin/mmdebstrap"
for signal in INT KILL; do
	PATH=$tmp/bin:$PATH TMPDIR=$tmp/tmp RIG_CACHE=$tmp/cache \
		env --default-signal tools/vm/run -- true 2> /dev/null &
	exec {started}< "$tmp/started"
	kill -$signal $!
	wait $! 2> /dev/null
	check "SIG$signal ends a set-up too" timeout 30 cat <&$started
	check_eq "and leaves no file" "$(ls "$tmp/tmp")" ""
done
check_eq "half a root is never used" "$(find "$tmp/cache" -maxdepth 1 -name 'root-*' ! -name '*.*')" ""
tap_done
