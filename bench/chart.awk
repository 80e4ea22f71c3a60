# SPDX-License-Identifier: GPL-2.0 OR MIT
# Lines of "NAME|SETTING|CYCLES" become a bar chart in SVG.
BEGIN {
	FS = "|"
	colour["default"] = "#1f5fa8"; colour["low"] = "#9cc3e6"; colour["high"] = "#8a8a8a"
}
{ name[NR] = $1; setting[NR] = $2; cycles[NR] = $3; if ($3 > most) most = $3 }
END {
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"720\" height=\"%d\"", NR * 22 + 46
	print " font-family=\"sans-serif\" font-size=\"13\">"
	print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
	print "<text x=\"10\" y=\"20\" font-weight=\"bold\">Modelled cycles to clean a CU</text>"
	for (i = 1; i <= NR; i++) {
		y += name[i] == name[i - 1] ? 18 : 30
		width = cycles[i] / most * 440
		if (name[i] != name[i - 1])
			printf "<text x=\"10\" y=\"%d\">%s</text>\n", y + 19, name[i]
		printf "<rect x=\"170\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>\n", y + 7, width, colour[setting[i]]
		printf "<text x=\"%d\" y=\"%d\">%d %s</text>\n", width + 176, y + 19, cycles[i], setting[i]
	}
	print "</svg>"
}
