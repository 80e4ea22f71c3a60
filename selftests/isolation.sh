#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each mode of amdgpu's own isolation, with whatever firmware this GPU has.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/lib/tap.sh"
# shellcheck source=selftests/lib/verify.sh
. "$(dirname "$0")/lib/verify.sh"

need_bare_host
need_consent
setting=$device/enforce_isolation
[ -w "$setting" ] || skip_all "this amdgpu has no isolation"

off=$(< "$setting")
trap 'echo "$off" > "$setting"; exit 1' INT TERM
modes="1 2 3"
guarded=$(grep -c '[YN]' /sys/module/amdgpu/parameters/enforce_isolation)
[ "$guarded" = 0 ] || modes=1

for mode in $modes; do
	echo "${off//0/$mode}" > "$setting"
	run amdclean --verify --device "$pci" --json
	if [ "$mode" = 1 ] && [ "$(mec_firmware)" -ge 153 ]; then
		# KFD's trap handler hides some SGPRs, so there is no verdict.
		answers "mode 1 leaves no canary" 2 \
			'.cleaner == "isolation" and all(.files[]; .control > 0 and .residue == 0) and
			all(.files.vgpr, .files.lds; .covered == .bytes)'
	else
		answers "mode $mode with firmware $(mec_firmware) does not clean" 1 \
			'.cleaner == "isolation" and all(.files[]; .residue > 0)'
	fi
	if [ "$guarded" != 0 ]; then
		for command in --clean --bench --report "--verify --cleaner direct" "--verify --cleaner driver"; do
			# shellcheck disable=SC2086
			run amdclean $command --device "$pci" --json
			answers "$command obeys the guard" 2 '.reason == "isolation"'
		done
	fi
done

echo "$off" > "$setting"
check_eq "the setting is restored" "$(< "$setting")" "$off"
tap_done
