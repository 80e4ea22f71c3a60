#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The files of tools/host/, as "make install" leaves them. Slurm's commands are stand-ins here.
. tests/host/fake-host.bash
. tests/lib/tap.sh

prefix=$tmp/prefix
check 'installs under a prefix' make -s O="$O" PREFIX="$prefix" install-host
install -D -t "$prefix/bin" "$O/amdclean"
check_eq 'no installed path is left in /usr' "$(grep -rlE '[="]/usr/(bin|libexec)' "$prefix")" ''
mount -t tmpfs fake /etc/default

# Usage: stand_in COMMAND SCRIPT
stand_in() {
	rm -f "$prefix/bin/$1"
	printf '#!/bin/sh\nprintf "%%s|" "$@" > %q\n%s\n' "$tmp/$1.got" "$2" > "$prefix/bin/$1"
	chmod +x "$prefix/bin/$1"
}

# Usage: hook CONTEXT [VARIABLE=VALUE]...
# Sets $outcome to the exit status and the drain reason. Slurm gives no PATH either.
hook() {
	rm -f "$tmp"/*.got
	run env -i ${1:+"SLURM_SCRIPT_CONTEXT=$1_slurmd"} SLURMD_NODENAME=n1 "${@:2}" \
		"$prefix/libexec/amdclean/slurm-hook"
	outcome=$status$(sed 's/^update|NodeName=n1|State=DRAIN|Reason=amdclean:/ drain/; s/|$//' \
		"$tmp/scontrol.got" 2> /dev/null)
}

nhc() {
	# shellcheck disable=SC2016 # for the inner shell
	run bash -c 'die() { echo "$1 $2"; }; . "$0" && check_amdclean' \
		"$prefix/share/amdclean/nhc/amdclean.nhc"
}

stand_in scontrol :
stand_in sinfo :
stand_in slurmd 'for minor in 128 136 144; do
	echo "slurmd: Gres Name=gpu Type=(null) Count=1 Index=$minor File=/dev/dri/renderD$minor Links=(null)" >&2
done'

new_host
add_gpu 05 1
hook prolog SLURM_JOB_GPUS=0
check_match 'the prolog drains an unprotected node' "$outcome" '^1 drain unprotected: renderD128: '
hook prolog
check_eq 'but not for a job without GPUs' "$outcome" 0
hook ''
check_match 'the health check drains it too' "$outcome" '^1 drain unprotected'
stand_in sinfo 'echo bad fan'
hook ''
check_match "and keeps an operator's reason" "$outcome" '^1 drain unprotected.* \(before: bad fan\)$'
stand_in sinfo 'echo amdclean: residue'
hook ''
check_eq 'or its own first one' "$outcome" 1
stand_in sinfo :
nhc
check_match 'NHC gets the reason' "$status ${stdout//$'\n'/|}" \
	'^1 1 check_amdclean: unprotected: renderD128: [^|]*$'
load_module enforce
hook prolog SLURM_JOB_GPUS=0
check_eq 'the prolog passes a protected node' "$outcome" 0
nhc
check_eq 'and so does NHC' "$status $stdout" '0 '

exec {lock}< /dev/dri/renderD128
flock "$lock"
hook epilog SLURM_JOB_GPUS=0
check_match 'the epilog does not drain on "busy"' "$outcome $stderr" '^0 amdclean: unknown: .*busy'

stand_in amdclean 'echo clean'
hook epilog SLURM_JOB_GPUS=2,0 ROCR_VISIBLE_DEVICES=1
check_eq "the epilog verifies the job's own devices" "$outcome $(cat "$tmp/amdclean.got")" \
	$'0 --verify|--timeout|60|--device|/dev/dri/renderD144\n/dev/dri/renderD128|'
for gpus in UNSET=1 SLURM_JOB_GPUS=; do
	hook epilog $gpus
	check_eq "with $gpus it touches nothing" "$outcome$(find "$tmp" -name '*.got')" 0
done
# shellcheck disable=SC2016 # must stay text
for gpus in 3 0,7 -1 '$(id)' ','; do
	hook epilog "SLURM_JOB_GPUS=$gpus"
	check_match "GPUs $gpus are in doubt, and nothing is verified" \
		"$outcome$(cat "$tmp/amdclean.got" 2> /dev/null)" '^1 drain cannot tell which.*GRES_DEVICES$'
done
stand_in slurmd 'echo Gres Name=gpu Type=a Count=2 Index=0 File=/dev/dri/renderD128,/dev/dri/renderD136
	echo Gres Name=gpu Type=b Count=1 Index=144 File=/dev/dri/renderD144'
hook epilog SLURM_JOB_GPUS=1
check_match 'so are those behind an entry for several' "$outcome" '^1 drain cannot tell which'
echo 'GRES_DEVICES="05:00.0 15:00.0"' > /etc/default/amdclean
hook epilog SLURM_JOB_GPUS=1
check_match 'a site can state the order' "$(cat "$tmp/amdclean.got")" '\|15:00.0\|$'

stand_in amdclean 'echo "unknown: renderD128: coverage: short"; exit 2'
hook epilog SLURM_JOB_GPUS=0
check_eq 'doubt drains' "$outcome" '1 drain unknown: renderD128: coverage: short'
echo ON_DOUBT=continue >> /etc/default/amdclean
hook epilog SLURM_JOB_GPUS=0
check_eq 'unless the site says otherwise' "$outcome" 0
stand_in amdclean 'echo "residue: renderD128"; echo more; exit 1'
hook epilog SLURM_JOB_GPUS=0
check_eq 'residue drains even then' "$outcome" '1 drain residue: renderD128'

printf '%s\n' ON_DOUBT=drain VERIFY_TIMEOUT=1 >> /etc/default/amdclean
stand_in amdclean 'exec sleep 60'
hook epilog SLURM_JOB_GPUS=0
check_eq 'the epilog has a deadline of its own' "$outcome" '1 drain no answer within 6 s'

check_eq "node-problem-detector's plugin is the installed tool" \
	"$(jq -r '.rules[0].path' "$prefix"/share/amdclean/kubernetes/*.json)" "$prefix/bin/amdclean"

tap_done
