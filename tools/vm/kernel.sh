# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154 # prepare and lib.sh set the variables
# For prepare: the guest's kernel and amdgpu, which are Debian's or the user's own.

is_own_kernel() {
	[[ $kernel = /* ]]
}

# A module will do for a built-in option, and the other way round.
missing_options() {
	grep -ho '^CONFIG_[^=]*' "$top/selftests/config" "$vm/kernel.config" |
		grep -vxFf <(sed -n 's/=[ym]$//p' "$kernel/.config") | xargs
}

check_kernel_build() {
	local missing

	missing=$(missing_options || true)
	[ -z "$missing" ] || die "--kernel: $kernel/.config lacks $missing"
	grep -qx CONFIG_DRM_AMDGPU=m "$kernel/.config" || die "--kernel: amdgpu must be a module"
	[[ -f $kernel/Module.symvers && -f $kernel/drivers/gpu/drm/amd/amdgpu/amdgpu.ko ]] ||
		die "--kernel: the modules in $kernel are not built; run make modules there"
}

# Prints the first word of a field of the user's amdgpu.
amdgpu_info() {
	readelf -p .modinfo "$amdgpu" 2> /dev/null | sed -n "s/^ *\[[ 0-9a-f]*\]  $1=\([^ ]*\).*/\1/p"
}

check_own_files() {
	! is_own_kernel || check_kernel_build
	[[ -z $amdgpu || $(amdgpu_info name) = amdgpu ]] ||
		die "--amdgpu: $amdgpu is not an uncompressed amdgpu.ko"
}

# Each build of the user's leaves up to a gigabyte. A run needs its entries only until it has booted.
expire_own_kernels() {
	local expired

	expired=$(mktemp -d "$root/own-expired.XXXXXX")
	find "$root" -maxdepth 1 -name 'own-*' -mmin +60 -exec mv -t "$expired" {} + || true
	rm -rf "$expired"
}

# A kernel in the cache is a directory with vmlinuz and lib/modules/RELEASE.
make_kernel() {
	local modules=$new/lib/modules/$release

	expire_own_kernels
	if is_own_kernel; then
		cp "$kernel/arch/x86/boot/bzImage" "$new/vmlinuz"
		"${make[@]}" -C "$kernel" modules_install INSTALL_MOD_PATH="$new" INSTALL_MOD_STRIP=1 \
			DEPMOD=true CONFIG_MODULE_COMPRESS_ALL=
	else
		mkdir -p "$modules"
		cp "$root/tree/boot/vmlinuz-$release" "$new/vmlinuz"
		cp -a "$root/tree/usr/lib/modules/$release/." "$modules"
	fi
	rm -f "$modules"/{build,source}
	if [ -n "$amdgpu" ]; then
		find "$modules" -name 'amdgpu.ko*' -delete
		install -D -m 644 "$amdgpu" "$modules/kernel/amdgpu.ko"
		strip --strip-debug "$modules/kernel/amdgpu.ko"
	fi
	"${sandbox[@]}" --bind "$new" /kernel depmod -b /kernel "$release"
}

# Sets $release and $kernel_dir.
need_kernel() {
	local name

	if is_own_kernel; then
		release=$(cat "$kernel/include/config/kernel.release")
		name=own-$release-$(cd "$kernel" && sed 's/\.o$/.ko/' modules.order |
			xargs cat arch/x86/boot/bzImage | digest)
	else
		release=$(cat "$root/tree/boot/rig-$kernel")
		name=kernel-$release-debian
	fi
	if [ -n "$amdgpu" ]; then
		[ "$(amdgpu_info vermagic)" = "$release" ] ||
			die "--amdgpu: $amdgpu is for Linux $(amdgpu_info vermagic), but the guest runs $release"
		name=own-${name#*-}-$(digest < "$amdgpu")
	fi
	kernel_dir=$root/$name
	cached "$kernel_dir" "a boot directory for Linux $release" make_kernel
	sandbox+=(--ro-bind "$kernel_dir" /kernel --setenv RELEASE "$release")
}
