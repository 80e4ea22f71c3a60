#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# amdgpu's own cleaner and isolation: old firmware, the module parameter, and our drop-in.
# shellcheck disable=SC2016
. tests/lib/verdicts.sh

for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 --sim mec=152 -- '
		step driver amdclean --verify --json --cleaner driver
		step modes env AMDCLEAN_DISRUPTIVE=1 /opt/selftests/amdclean/isolation.sh'
	step driver
	if [ "$kernel" = stable ]; then
		answers "$kernel, old firmware: the write succeeds, and all is left" 1 "$ALL_RESIDUE"
	else
		refuses "$kernel, old firmware: amdgpu offers no cleaner" unsupported
	fi
	step modes
	check_eq "$kernel, old firmware: no isolation mode cleans" "$status $(grep -c '^ok.*does not clean' <<< "$stdout")" \
		"0 $([ "$kernel" = stable ] && echo 1 || echo 3)"
done

rig --kernel stable --sim cus=4 --param enforce_isolation=1 -- '
	step clean amdclean --clean --json
	step direct amdclean --verify --json --cleaner direct
	step host amdclean --verify --json'
for name in clean direct; do
	step $name
	refuses "isolation as a parameter: $name obeys the guard" isolation
done
step host
answers "isolation as a parameter: KFD queues find no canary" 2 \
	'.cleaner == "isolation" and all(.files[]; .control > 0 and .residue == 0)'

rig_with_drop_in --sim cus=4 -- '
	simctl set cleaner=/job/files/drop-in || exit
	step drop-in amdclean --verify --json --cleaner driver'
step drop-in
answers "our drop-in, triggered by amdgpu, is proved" 0 "$PROVED_CLEAN"
check_eq "the audit counts nothing after it" "$(leaked_to_process 2)" 0
tap_done
