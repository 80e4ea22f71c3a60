# SPDX-License-Identifier: GPL-2.0 OR MIT
rule_files: [../../../tools/host/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: amdclean_status_info{device="good", verdict="protected"}
        values: 1x10
      - series: amdclean_status_info{device="audit", verdict="unprotected", reason="audit"}
        values: 1x10
      - series: amdclean_status_info{device="bare", verdict="unprotected", reason="not-loaded"}
        values: 1x10
      - series: amdclean_status_info{device="shut", verdict="shut", reason="unproven"}
        values: 1x10
      - series: amdclean_verdict{device="good"}
        values: 0 2x9
      - series: amdclean_verdict{device="sticky"}
        values: 1x10
      - series: amdclean_refusals_total{device="good"}
        values: 3x10
      - series: amdclean_refusals_total{device="wanted"}
        values: 0+1x10
      - series: amdclean_last_run_timestamp_seconds{device="good", command="status"}
        values: 0+60x10
      - series: amdclean_last_run_timestamp_seconds{device="dead", command="status"}
        values: 0x10
    promql_expr_test:
      - expr: count by (alertname, device) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: '{alertname="AmdcleanUnprotected", device="bare"}'}
          - {value: 1, labels: '{alertname="AmdcleanShut", device="shut"}'}
          - {value: 1, labels: '{alertname="AmdcleanResidue", device="sticky"}'}
          - {value: 1, labels: '{alertname="AmdcleanRefusals", device="wanted"}'}
          - {value: 1, labels: '{alertname="AmdcleanStale", device="dead"}'}
