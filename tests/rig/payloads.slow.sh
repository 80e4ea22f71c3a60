#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The same on a whole MI300X, under the newer kernel.
CUS=38 KERNEL=backports exec tests/rig/payloads.sh
