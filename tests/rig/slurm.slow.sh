#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A real Slurm runs jobs through our prolog and epilog.
. tests/rig/cluster/lib.bash

make -s O="$O" DESTDIR="$tmp/host" install-host
tar -cf "$tmp/host.tar" -C "$tmp/host" usr
rig "${with_packages[@]}" --gpus 2 --sim cus=4 --timeout 600 --file "$tmp/host.tar" \
	-- /src/tests/rig/cluster/slurm

shows 'the node starts idle' start '0 idle'
shows "alice's job uses its GPU" alice '0 clean'
shows "then bob's uses both" bob '0 clean'
shows 'a job without a GPU runs' no-gpu 0
shows 'the node stays in service' in-turn '0 idle'
shows "a sticky cell on another GPU is not this job's" not-drained '0 idle'
shows 'a sticky cell drains the node, and says why' drained \
	'0 drained amdclean: residue: renderD136: the next process can read'
check_eq "each epilog verified its own job's devices" \
	"$(sed 's/--verify.*--device //; s,/dev/dri/,,g' "$logs/epilogs" | head -n 4)" \
	"$(printf '%s\n' 'alice renderD128 0' 'bob renderD128 renderD136 0' \
		'alice renderD128 0' 'bob renderD128 renderD136 1')"
step unprotected
check_match 'no job runs on an unprotected node' "$status:$stdout" '^[1-9][0-9]*:$'
shows 'which is drained too' kept-off '0 drained amdclean: unprotected: renderD128'

for command in status verify clean; do
	passes_in_root "promtool accepts the metrics of --$command" "$logs" \
		"promtool check metrics < $command.prom"
done
check 'the residue is in them' \
	grep -Eq '^amdclean_residue_bytes\{device="renderD136".*"vgpr"\} [1-9]' "$logs/verify.prom"
passes_in_root 'the alerts fire when they should' "$logs" \
	'promtool test rules /src/tests/rig/cluster/alerts.yml'

tap_done
