# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# For a test on the host, which runs from the top of the checkout.
export O=${O:-$PWD/build}
# shellcheck source=selftests/lib/tap.sh
. selftests/lib/tap.sh
