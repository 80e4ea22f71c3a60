#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --help, the man page and the completion say the same, and so do all statements of the version.
. tests/host/fake-host.bash
. tests/lib/tap.sh

# Prints what bash offers for the last word.
completions() {
	# shellcheck disable=SC2016 # for the inner shell
	bash -c '. /usr/share/bash-completion/bash_completion; . tools/host/amdclean.bash
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$* COMP_POINT=${#COMP_LINE}
		_amdclean amdclean; printf "%s\n" "${COMPREPLY[@]}"' - amdclean "$@" | sort | xargs
}

options=$(amdclean --help | grep -oE '^  --[a-z-]+' | sort | xargs)
check_match '--help has options' "$options" --verify
check_eq 'the man page has the same' "$(grep -A1 '^\.TP' Documentation/amdclean.1 |
	sed 's/\\//g' | grep -oE -- '--[a-z-]+' | sort | xargs)" "$options"
check_eq 'and so has the completion' "$(completions --)" "$options"

new_host
for option in cleaner payload; do
	[[ $options = *--$option* ]] || continue
	for value in $(completions "--$option" ''); do
		run amdclean --verify "--$option" "$value"
		check_match "--$option $value exists" "$stderr" 'no MI300 found'
	done
done
add_gpu 05 2
check_eq 'devices complete within a list' "$(completions --device renderD128,r)" \
	'renderD128,renderD128 renderD128,renderD129'

version=$(amdclean --version | cut -d ' ' -f 2)
check_eq 'DKMS, Debian and RPM have the same version' "$(sed -n \
	-e 's/^PACKAGE_VERSION="\(.*\)"/\1/p' -e 's/^Version: *//p' dkms.conf tools/host/rpm/*.spec |
	xargs) $(sed 's/.*(\(.*\)).*/\1/; q' debian/changelog)" "$version $version $version"

tap_done
