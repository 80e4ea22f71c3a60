# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034 # bash-completion sets and reads these variables

_amdclean() {
	local cur prev words cword choices before='' index

	# A PCI address is one word, though it has colons.
	_init_completion -n : || return
	for ((index = 1; index < COMP_CWORD; index++)); do
		if [ "${COMP_WORDS[index]}" = -- ]; then
			_command_offset $((index + 1))
			return
		fi
	done

	case $prev in
	--inspect | --prometheus)
		_filedir
		return
		;;
	--timeout) return ;;
	--cleaner) choices='host direct driver' ;;
	--payload) choices='conv5x10 winograd spin' ;;
	--device)
		before=${cur%"${cur##*,}"}
		choices=$("$1" --list 2> /dev/null | awk 'NR > 1 { print $1, $2, $6 }')
		;;
	*) choices=$("$1" --help | awk '/^  --/ { print $1 }') ;;
	esac
	mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "${cur#"$before"}")
	__ltrim_colon_completions "$cur"
}
complete -F _amdclean amdclean
