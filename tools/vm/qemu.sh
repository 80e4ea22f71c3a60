# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# The virtual machine, for the scripts that run in the sandbox. Its memory is the file /run/ram.

declare logs

# start_qemu [QEMU_OPTION]...: its messages and the console go to the directory $logs.
start_qemu() {
	local share=local,security_model=none,multidevs=remap slot ports=()

	for slot in {0..7}; do
		ports+=(-device "pcie-root-port,id=slot$slot,chassis=$slot,io-reserve=0,mem-reserve=8M,pref64-reserve=8G")
	done
	mkfifo /run/{keyboard,qmp.in,qmp.out}
	exec {keyboard}<> /run/keyboard {qmp_in}<> /run/qmp.in
	# Without the hypervisor flag amdgpu takes its bare-metal paths.
	qemu-system-x86_64 -nodefaults -no-user-config -display none -nic none -no-reboot \
		-accel "$ACCEL" -cpu Nehalem,-hypervisor -smp 2 -m 8G \
		-object memory-backend-file,id=ram,size=8G,mem-path=/run/ram,share=on \
		-machine q35,memory-backend=ram,sata=off -device vmgenid "${ports[@]}" \
		-chardev "file,id=console,path=$logs/console.log,append=on,input-path=/run/keyboard" \
		-serial chardev:console -qmp stdio \
		-drive file=/run/disk,format=raw,if=virtio,readonly=on \
		-virtfs "$share,path=/job,mount_tag=job" \
		-virtfs "$share,path=/src,mount_tag=src,readonly=on" \
		"$@" < /run/qmp.in > /run/qmp.out 2> "$logs/qemu.log" &
	qemu=$!
	exec {qmp_out}< /run/qmp.out
	qmp qmp_capabilities
	# A snapshot's memory stays in its file.
	qmp migrate-set-capabilities '{"capabilities": [{"capability": "x-ignore-shared", "state": true}]}'
}

# qmp COMMAND [JSON_ARGUMENTS]: leaves QEMU's answer in $reply.
qmp() {
	echo "{\"execute\": \"$1\", \"arguments\": ${2:-"{}"}}" >&"$qmp_in"
	while read -r -u "$qmp_out" reply; do
		case $reply in
		'{"return"'*) return ;;
		'{"error"'*) break ;;
		esac
	done
	echo "rig: QEMU failed at $1: $reply" >&2
	return 1
}

await_migration() {
	while qmp query-migrate && [[ $reply != *'"failed"'* ]]; do
		[[ $reply != *'"completed"'* ]] || return 0
		sleep 0.02
	done
	return 1
}

await_console() {
	local deadline=$((SECONDS + 900))

	until grep -q -a "$1" "$logs/console.log"; do
		kill -0 "$qemu" 2> /dev/null && [ $SECONDS -lt $deadline ] || return
		sleep 0.05
	done
}

wake_guest() {
	echo >&"$keyboard"
}
