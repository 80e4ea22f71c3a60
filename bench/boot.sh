#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The time of a whole `tools/vm/run -- true` with a warm cache: the median of five.
set -euo pipefail
limit_ms=60000

boot_ms() {
	local start=${EPOCHREALTIME/[.,]/}

	tools/vm/run "$@" -- true || return
	echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
}

for options in '--kernel stable' '--kernel backports' '--kernel stable --gpus 2'; do
	read -ra words <<< "$options"
	boot_ms "${words[@]}" > /dev/null
	median=$(for _ in {1..5}; do boot_ms "${words[@]}" || exit; done | sort -n | sed -n 3p)
	printf 'warm boot, %s: %d.%d s (limit %d s)\n' "$options" \
		$((median / 1000)) $((median % 1000 / 100)) $((limit_ms / 1000))
	[ "$median" -lt $limit_ms ]
done
