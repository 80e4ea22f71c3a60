# SPDX-License-Identifier: GPL-2.0 OR MIT
groups:
  - name: amdclean
    rules:
      - alert: AmdcleanUnprotected
        expr: amdclean_status_info{verdict=~"unprotected|unknown", reason!="audit"}
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.device }} is not protected ({{ $labels.reason }}): run amdclean --status"

      - alert: AmdcleanStillAuditing
        expr: amdclean_status_info{reason="audit"}
        for: 7d
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} has been in audit mode for a week"

      - alert: AmdcleanShut
        expr: amdclean_status_info{verdict="shut"}
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.device }} takes no jobs: run amdclean --status"

      - alert: AmdcleanResidue
        expr: amdclean_verdict == 1
        labels:
          severity: critical
        annotations:
          summary: "a process on {{ $labels.device }} can read what the last one left"

      - alert: AmdcleanRefusals
        expr: increase(amdclean_refusals_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "two tenants wanted {{ $labels.device }} at once: see the kernel log"

      - alert: AmdcleanStale
        expr: time() - amdclean_last_run_timestamp_seconds{command="status"} > 300
        labels:
          severity: critical
        annotations:
          summary: "amdclean has stopped reporting: see journalctl -u amdclean-status"
