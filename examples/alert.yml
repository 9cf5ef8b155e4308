groups:
  - name: driftscan
    rules:
      - alert: DriftOrNoScan
        expr: >-
          sum by (owners, project) (driftscan_findings{failing="true"}) > 0
          or driftscan_scan_complete == 0
          or time() - driftscan_scan_timestamp_seconds > 26 * 3600
          or absent(driftscan_scan_complete)
        annotations:
          summary: The nightly scan found drift, could not finish, or did not run
