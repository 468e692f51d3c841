apiVersion: 1

providers:
  - name: Tierline
    type: file
    options:
      path: /var/lib/grafana/dashboards
