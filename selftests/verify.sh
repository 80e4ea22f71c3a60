#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The leak, and each cleaner's proof, on a host that has no protection.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/lib/tap.sh"
# shellcheck source=selftests/lib/verify.sh
. "$(dirname "$0")/lib/verify.sh"

need_bare_host
check_each_cleaner "as found"

run amdclean --verify --device "$pci" --map
check_match "the first line can stand alone" "${stdout%%$'\n'*}" '^residue: renderD[0-9]+.* bytes$'
check_match "the map marks the CUs" "$stdout" 'XCC [0-9] +#'
check_match "the last line says what to do" "${stdout##*$'\n'}" 'modprobe amdclean$'
tap_done
