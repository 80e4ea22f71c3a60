#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each kernel with the interface and the mode that module-steps.slow.sh leaves out.
PLAYS='stable:CPX:rocr backports:SPX:drm' exec tests/rig/module-steps.slow.sh
