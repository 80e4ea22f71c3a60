# SPDX-License-Identifier: GPL-2.0 OR MIT
project = "amdclean"
highlight_language = "none"
html_show_copyright = False
