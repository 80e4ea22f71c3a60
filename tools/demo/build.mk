# SPDX-License-Identifier: GPL-2.0 OR MIT
demo:
	$(BUILD) $(O)/amdclean
	@O=$(O) tools/demo/run
