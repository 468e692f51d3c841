global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - rules.yml

scrape_configs:
  # Compose gives a scaled service one DNS record for each replica.
  - job_name: app
    dns_sd_configs:
      - names: [app]
        type: A
        port: 3000
        refresh_interval: 5s

  - job_name: redis
    static_configs:
      - targets: [redis-exporter:9121]
