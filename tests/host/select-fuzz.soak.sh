#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
FUZZ_LIMIT=-max_total_time=600 exec tests/host/select-fuzz.slow.sh
