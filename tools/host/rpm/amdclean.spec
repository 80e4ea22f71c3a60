# SPDX-License-Identifier: GPL-2.0 OR MIT
Name:           amdclean
Version:        0.1.0
Release:        1%{?dist}
Summary:        Wipe and verify the on-chip state of AMD MI300 GPUs
License:        GPL-2.0-only OR MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  gcc make pkgconfig(libdrm_amdgpu) pkgconfig(json-c) pkgconfig(libelf)
BuildRequires:  pkgconfig(libzstd) pkgconfig(zlib) pkgconfig(yaml-0.1)
BuildRequires:  (pkgconfig(msgpack-c) or pkgconfig(msgpack))
Requires:       kmod
Recommends:     %{name}-dkms = %{version}-%{release}

%description
An AMD MI300 keeps a process's registers and local memory for the next one.
This command says whether a host is protected, wipes that state, and tests
that none of it survives. It comes with files for systemd, Slurm, NHC,
Kubernetes and Prometheus.

%package dkms
Summary:        Kernel module that cleans AMD MI300 GPUs between tenants
BuildArch:      noarch
Requires:       dkms
Requires(post): dkms
Requires(preun): dkms

%description dkms
The source of amdclean.ko, which DKMS builds for each installed kernel.
Installing it loads nothing: run "amdclean-setup enable".

%prep
%autosetup

%build
%set_build_flags
%make_build tool

%install
make install-tool install-host install-dkms DESTDIR=%{buildroot} PREFIX=%{_prefix}
# Fedora has merged sbin into bin.
test -e %{buildroot}%{_sbindir}/amdclean-setup ||
	mv %{buildroot}%{_prefix}/sbin/amdclean-setup %{buildroot}%{_sbindir}

%preun
[ $1 -gt 0 ] || %{_sbindir}/amdclean-setup disable || :

%posttrans dkms
dkms install %{name}/%{version} ||
	echo "amdclean: install this kernel's kernel-devel, then run: dkms autoinstall"

%preun dkms
dkms remove %{name}/%{version} --all || :

%files
%{_bindir}/amdclean
%{_sbindir}/amdclean-setup
%{_prefix}/libexec/amdclean/
%{_prefix}/lib/systemd/system/amdclean*
%{_datadir}/amdclean/
%{_datadir}/bash-completion/completions/amdclean
%{_mandir}/man[18]/amdclean*

%files dkms
%{_usrsrc}/%{name}-%{version}/

%changelog
* Mon Jan 04 2027 amdclean developers <amdclean@example.org> - 0.1.0-1
- First release.
